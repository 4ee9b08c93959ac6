// The compact board's window, and its way back to the main one.
import { addressOf, navigate } from '../../route.ts';

export function openCompactBoard(): void {
  const address = addressOf({ page: 'board', compact: true });
  const opened = window.open(address, 'ropewalk-board', 'popup,width=340,height=560');
  if (!opened) throw new Error('The browser blocked the window. Allow pop-ups for this page.');
  opened.focus();
}

function mainWindow(): Window | undefined {
  const opener = window.opener as Window | null;
  try {
    return opener && !opener.closed && opener.origin === origin ? opener : undefined;
  } catch {
    // It has gone on to another site.
    return undefined;
  }
}

export function showInMainWindow(sessionId: string): void {
  const main = mainWindow();
  if (main) {
    main.postMessage({ showSession: sessionId });
    main.focus();
  } else {
    window.opener = window.open(addressOf({ sessionId }));
  }
}

window.addEventListener('message', (event: MessageEvent<{ showSession?: string } | null>) => {
  const sessionId = event.origin === origin && event.data?.showSession;
  if (sessionId) navigate({ sessionId });
});
