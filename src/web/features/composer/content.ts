import type { Attachment } from '../../../contract/items.ts';
import { LIMITS } from '../../../contract/limits.ts';
import type { Folder } from '../../../contract/projects.ts';
import { countOf } from '../tools/text.ts';

/** A long text that the box shows as a short mark. A text area holding megabytes types slowly. */
export interface Paste {
  id: string;
  characters: number;
}

/** What a draft or a message holds. It is small: the bulk of pastes and files is kept apart. */
export interface Content {
  text: string;
  pastes: Paste[];
  files: Attachment[];
}

/** Where the threads for a message to a project are to work. */
export interface Locally extends Folder {
  project: string;
}

export const FOLD_CHARACTERS = 20_000;

const MARK = /\[Pasted text #[\da-f]{6}\]/g;

export const markOf = ({ id }: Paste) => `[Pasted text #${id.slice(0, 6)}]`;

export const pastesIn = (text: string, pastes: Paste[]) =>
  pastes.filter((paste) => text.includes(markOf(paste)));

/** Puts each pasted text, given by its mark, back where the mark stands. */
export function unfold(text: string, pasted: Map<string, string>): string {
  return text.replace(MARK, (mark) => pasted.get(mark) ?? mark);
}

/** `![` starts a Markdown image, not a command. */
export const isShell = (text: string) => /^!(?!\[)/.test(text);

export function isSendable({ text, files }: Content): boolean {
  if (isShell(text)) return /\S/.test(text.slice(1));
  return files.length > 0 || /\S/.test(text);
}

function unfoldedLength({ text, pastes }: Content): number {
  const growth = new Map(
    pastes.map((paste) => [markOf(paste), paste.characters - markOf(paste).length]),
  );
  const marks: string[] = text.match(MARK) ?? [];
  return marks.reduce((length, mark) => length + (growth.get(mark) ?? 0), text.length);
}

const TOO_MANY_FILES = `A message can have at most ${LIMITS.attachmentsPerMessage} attachments.`;

/** The limit that a message exceeds, in words. */
export function messageRefusal(content: Content): string | undefined {
  if (content.files.length > LIMITS.attachmentsPerMessage) return TOO_MANY_FILES;
  const length = unfoldedLength(content);
  if (length <= LIMITS.messageCharacters) return undefined;
  const [limit, actual] = [LIMITS.messageCharacters, length].map(countOf);
  return `A message can have at most ${limit} characters, and this one has ${actual}.`;
}

/** Why a file cannot join the `attached` ones. */
export function fileRefusal(file: { name: string; size: number }, attached: number) {
  if (attached >= LIMITS.attachmentsPerMessage) return TOO_MANY_FILES;
  if (file.size <= LIMITS.attachmentBytes) return undefined;
  const limit = formatBytes(LIMITS.attachmentBytes);
  return `${file.name} is too large: an attachment can be at most ${limit}.`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  if (bytes < 1000 * 1024) return `${Math.round(bytes / 1024)} kB`;
  return `${Number((bytes / 1024 ** 2).toFixed(1))} MB`;
}

/** Commands go last: one at the start would turn the prose after it into a shell script. */
export function joinContents(contents: Content[]): Content {
  const texts = contents.map(({ text }) => text).filter((text) => text !== '');
  return {
    text: [...texts.filter((text) => !isShell(text)), ...texts.filter(isShell)].join('\n\n'),
    pastes: contents.flatMap(({ pastes }) => pastes),
    files: contents.flatMap(({ files }) => files),
  };
}
