/** The word at the caret that can be completed. `start` and `end` span all of it. */
export interface Token {
  kind: 'command' | 'file';
  query: string;
  start: number;
  end: number;
}

/** The longest query that the hub takes. It also bounds the work per keystroke. */
const REACH = 500;

// `head` ends at the caret and captures the word's start and its query; `tail` is the word's rest.
const SHAPES = [
  { kind: 'command', head: /^(\/([^\s/]*))$/, tail: /^\S*/ },
  { kind: 'file', head: /\s(@"([^"\n]*))$/, tail: /^[^"\n]*"(?!\S)|^/ },
  { kind: 'file', head: /\s(@(?!")(\S*))$/, tail: /^\S*/ },
] as const;

export function tokenAt(text: string, caret: number): Token | undefined {
  const before = text.slice(Math.max(caret - REACH, 0), caret);
  const after = text.slice(caret, caret + REACH);
  const atStart = before.length === caret;
  for (const { kind, head, tail } of SHAPES) {
    if (kind === 'command' && !atStart) continue;
    const [, word, query] = head.exec(kind === 'file' && atStart ? ` ${before}` : before) ?? [];
    if (word === undefined || query === undefined) continue;
    const rest = tail.exec(after)?.[0] ?? '';
    return { kind, query, start: caret - word.length, end: caret + rest.length };
  }
  return undefined;
}

/** Replace `start` to `end` with `insert`, then put the caret at `caret`. */
export interface Edit {
  start: number;
  end: number;
  insert: string;
  caret: number;
}

/** After a folder the caret stays in the word, so that completion goes on inside it. */
export function completionEdit(text: string, { kind, start, end }: Token, value: string): Edit {
  const quote = kind === 'file' && /\s/.test(value) ? '"' : '';
  const word = kind === 'command' ? `/${value}` : `@${quote}${value}${quote}`;
  const isFolder = kind === 'file' && value.endsWith('/');
  const next = text.charAt(end);
  if (isFolder) {
    const insert = /\S/.test(next) ? `${word} ` : word;
    return { start, end, insert, caret: start + word.length - quote.length };
  }
  const insert = `${word} `;
  return { start, end: next === ' ' ? end + 1 : end, insert, caret: start + insert.length };
}

/** Commands whose name holds the query: the exact one, then by how early it holds it. */
export function matchCommands<Command extends { name: string }>(
  commands: Command[],
  query: string,
): Command[] {
  const wanted = query.toLowerCase();
  const place = ({ name }: Command) => name.toLowerCase().indexOf(wanted);
  const rank = (command: Command) => (command.name === query ? -1 : place(command));
  return commands
    .filter((command) => place(command) >= 0)
    .sort((a, b) => rank(a) - rank(b) || a.name.localeCompare(b.name));
}
