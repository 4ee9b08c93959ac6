/**
 * Opens a dialog that may still have to load, and hands it what is typed meanwhile. Those keys
 * would otherwise land in the message box, and an Enter would send them to Claude.
 */
export async function withTypeAhead(open: () => Promise<unknown>): Promise<void> {
  const listening = new AbortController();
  const options = { capture: true, signal: listening.signal };
  let typed = '';

  function hold(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Backspace') typed = typed.slice(0, -1);
    else if (event.key.length === 1) typed += event.key;
  }

  function handOver({ target }: FocusEvent): void {
    if (!(target instanceof Element && target.closest('[role=dialog]'))) return;
    listening.abort();
    // As typing does, this replaces a selection and tells React.
    if (typed) queueMicrotask(() => document.execCommand('insertText', false, typed));
  }

  addEventListener('keydown', hold, options);
  addEventListener('focusin', handOver, options);
  await open().finally(() => listening.abort());
}
