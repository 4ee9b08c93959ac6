import { createInterface } from 'node:readline/promises';
import { stripVTControlCharacters } from 'node:util';
import { InvalidArgumentError, program } from 'commander';
import { LIMITS } from '../contract/limits.ts';
import { NEEDS_A_PERSON } from '../contract/wire.ts';
import { decodeUtf8 } from '../node/utf8.ts';

export const wantsJson = (): boolean => program.opts<{ json?: boolean }>().json === true;

/** Text from a model or a file must not be able to drive the terminal. */
export const inert = (content: string): string =>
  stripVTControlCharacters(content).replace(/[^\P{Cc}\n\t]/gu, '');

/** Prints one JSON value with `--json`, and otherwise the words for people, if there are any. */
export function print(value: unknown, words: string | (() => string) = ''): void {
  if (wantsJson()) return void process.stdout.write(`${JSON.stringify(value)}\n`);
  const content = typeof words === 'string' ? words : words();
  if (content) process.stdout.write(`${inert(content)}\n`);
}

async function readStandardInput(): Promise<string> {
  const chunks: Buffer[] = [];
  let byteCount = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    byteCount += chunk.length;
    if (byteCount > LIMITS.requestBytes) {
      throw new Error(`Standard input can have at most ${LIMITS.requestBytes / 2 ** 20} MB.`);
    }
    chunks.push(chunk);
  }
  return decodeUtf8(Buffer.concat(chunks), 'Standard input', 'Convert it to UTF-8.');
}

/** `-` stands for standard input. */
export async function textArgument(argument: string): Promise<string> {
  if (argument !== '-') return argument;
  return (await readStandardInput()).replaceAll('\r\n', '\n').replace(/\n+$/, '');
}

/** Never from an argument, which other users can read. */
export async function readSecret(label: string): Promise<string> {
  if (!process.stdin.isTTY) return textArgument('-');
  // With no output to echo to, what is typed stays off the screen.
  const reader = createInterface({ input: process.stdin, terminal: true });
  process.stderr.write(`${label} (it is not shown): `);
  try {
    return await reader.question('');
  } finally {
    reader.close();
    process.stderr.write('\n');
  }
}

/** False where there is no terminal to ask at. */
export async function confirm(question: string): Promise<boolean> {
  if (!process.stdin.isTTY) return false;
  const reader = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await reader.question(`${inert(question)} [y/N] `).catch(() => '');
  reader.close();
  return /^y(es)?$/i.test(answer.trim());
}

export function numberArgument(argument: string): number {
  if (/^\d+(\.\d+)?$/.test(argument)) return Number(argument);
  throw new InvalidArgumentError('It must be a number, 0 or more.');
}

/** For an option that can be given several times. */
export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function table(rows: string[][]): string {
  const width = (column: number) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0));
  return rows.map((row) => line(row).join('  ').trimEnd()).join('\n');
}

export function assertPerson(): void {
  if (!process.env.ROPEWALK_SESSION) return;
  throw new Error(NEEDS_A_PERSON);
}
