// How text is prepared for SQLite's full-text index, and how a query is put to it.
import type { Item } from '../contract/items.ts';

/** Scripts with no spaces between words. Each character is indexed alone, and found as a phrase. */
const UNSPACED =
  /[\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/gu;
const NOT_ASCII = /[^\0-\x7f]/;
const CAMEL_WORD = /\b[A-Za-z\d]{0,80}?(?:[a-z\d][A-Z]|[A-Z]{2}[a-z])[A-Za-z\d]{0,80}/g;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

const spaced = (text: string) =>
  NOT_ASCII.test(text) ? text.normalize('NFKC').replace(UNSPACED, ' $& ') : text;

const camelParts = (text: string) =>
  text.replace(/([a-z\d])(?=[A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$& ');

/** What search covers of an item: prompts, answers, and a call's command or paths. */
export function searchableText({ kind, text, tool }: Item): string {
  if (!tool) return kind === 'user' || kind === 'assistant' ? text : '';
  const { command, path } = tool.input;
  if (typeof command === 'string') return command;
  return typeof path === 'string' && path !== text ? `${text} ${path}` : text;
}

/** The text, then the parts of its camelCase words, so that `userName` finds `getUserName`. */
export function indexedForm(text: string): string {
  const parts = (text.match(CAMEL_WORD) ?? []).map(camelParts);
  return `${spaced(text)}\n${parts.join('\n')}`;
}

interface Term {
  text: string;
  isExact: boolean;
}

/** Only quotes mean anything, and only in pairs. Every other character is plain text. */
function termsOf(query: string): Term[] {
  return [...query.matchAll(/"([^"]*)"|[^\s"]+/g)]
    .map(([whole, quoted]) => ({ text: quoted ?? whole, isExact: quoted !== undefined }))
    .filter(({ text }) => /[\p{L}\p{N}]/u.test(text));
}

/** An FTS5 expression, or undefined if the query has no word. */
export function matchExpression(query: string): string | undefined {
  const clauses = termsOf(query).map(({ text, isExact }) => {
    const phrases = [...new Set([text, camelParts(text)])].map((form) => {
      const words = spaced(form).match(WORD) ?? [];
      // A single letter starts too many words to be of use, or quick.
      const isPrefix = !isExact && (words.at(-1)?.length ?? 0) > 1;
      return `"${words.join(' ')}"${isPrefix ? '*' : ''}`;
    });
    return `(${phrases.join(' OR ')})`;
  });
  return clauses.length > 0 ? clauses.join(' AND ') : undefined;
}

/** Lower case and without accents. Of composed text it keeps the length, so places carry over. */
export function fold(text: string): string {
  const plain = text.replace(/[^\0-\x7f]/g, (character) => {
    const base = character.normalize('NFD').replace(/[\u0300-\u036f]/g, '');
    return base.length === 1 ? base : character;
  });
  return plain.toLowerCase();
}

const SNIPPET_CHARACTERS = 200;
const LEAD_CHARACTERS = 40;
/** Spaces and punctuation. Spelt out, as a Unicode class takes milliseconds to compile. */
const BETWEEN_WORDS = '[\\0-/:-@[-`{-\\xbf\\u2000-\\u206f\\u3000-\\u303f]*';

/** Returns the function that gives a line from just before a text's first match, with its marks. */
export function snippetMaker(query: string) {
  const patterns = termsOf(query.normalize('NFC')).map((term) =>
    (fold(term.text).match(WORD) ?? []).join(BETWEEN_WORDS),
  );
  const anyTerm = new RegExp(patterns.join('|') || '$^', 'g');
  const atWordStart = new RegExp(`\\b(?:${anyTerm.source})`);

  return (whole: string) => {
    const text = whole.normalize('NFC');
    const folded = fold(text);
    const first =
      [atWordStart, anyTerm].map((each) => folded.search(each)).find((at) => at >= 0) ?? 0;
    const start = first > LEAD_CHARACTERS * 1.5 ? first - LEAD_CHARACTERS : 0;
    const end = start + SNIPPET_CHARACTERS;
    const shown = text.slice(start, end).replace(/^[\uDC00-\uDFFF]|[\uD800-\uDBFF]$/g, '');
    const line = shown.replace(/\s+/g, ' ').trim();
    const snippet = `${start > 0 ? '…' : ''}${line}${end < text.length ? '…' : ''}`;
    const marks = [...fold(snippet).matchAll(anyTerm)]
      .filter(([match]) => match !== '')
      .map(({ index, 0: match }): [number, number] => [index, index + match.length]);
    return { snippet, marks };
  };
}

/** As the index would judge it, or more kindly. */
export function holdsEveryTerm(text: string, query: string): boolean {
  const letters = (each: string) => (fold(each.normalize('NFKC')).match(WORD) ?? []).join('');
  const all = letters(text);
  return termsOf(query).every((term) => all.includes(letters(term.text)));
}
