import { stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { Item } from '../../contract/items.ts';
import { decodeRecord } from '../../core/timeline/decode.ts';
import { Turns } from '../../node/turns.ts';
import { expandHome } from '../folders/resolve.ts';
import { linesForward, parseLine } from '../transcripts/lines.ts';

export interface Use {
  path: string;
  role: 'made' | 'attached' | 'read';
  at: number;
}

const ROLES = new Map<string, Use['role']>([
  ['Read', 'read'],
  ['Write', 'made'],
  ['Edit', 'made'],
  ['MultiEdit', 'made'],
  ['NotebookEdit', 'made'],
]);

/** The file that a call names, whether or not it succeeded. */
export function fileNamedBy({ tool, at }: Item, cwd: string): Use | undefined {
  const role = ROLES.get(tool?.name ?? '');
  const path = tool?.input.file_path ?? tool?.input.notebook_path;
  if (!role || typeof path !== 'string') return undefined;
  return { path: resolve(cwd, expandHome(path)), role, at };
}

/** A file that was made stays so when it is read, and so does an attachment. */
export function addUse(uses: Map<string, Use>, use: Use): void {
  const known = uses.get(use.path) ?? use;
  const role = use.role === 'read' ? known.role : use.role;
  uses.set(use.path, { path: use.path, role, at: Math.max(known.at, use.at) });
}

const NAMES_A_FILE = Buffer.from('_path"');
const IS_A_RESULT = Buffer.from('"tool_use_id"');

/** The files that one transcript's calls used with success. Each line is read only once. */
export class TranscriptUses {
  readonly #path: string;
  readonly #cwd: string;
  #uses = new Map<string, Use>();
  /** By call. A denied or failed one must not count, since that would open its file to view. */
  #awaited = new Map<string, Use>();
  #offset = 0;
  readonly #readings = new Turns();

  constructor(path: string, cwd: string) {
    this.#path = path;
    this.#cwd = cwd;
  }

  async all(): Promise<Use[]> {
    await this.#readings.take(() => this.#readOn());
    return [...this.#uses.values()];
  }

  async #readOn(): Promise<void> {
    const size = (await stat(this.#path).catch(() => undefined))?.size ?? 0;
    if (size < this.#offset) {
      this.#uses = new Map();
      this.#awaited = new Map();
      this.#offset = 0;
    }
    if (size === this.#offset) return;
    for await (const lines of linesForward(this.#path, this.#offset)) {
      for (const { bytes, offset, complete } of lines) {
        const mayAnswer = this.#awaited.size > 0 && bytes.includes(IS_A_RESULT);
        if (mayAnswer || bytes.includes(NAMES_A_FILE)) this.#take(bytes);
        if (complete) this.#offset = offset + bytes.length + 1;
      }
    }
  }

  #take(line: Buffer): void {
    const record = parseLine(line) ?? {};
    const cwd = typeof record.cwd === 'string' ? record.cwd : this.#cwd;
    for (const event of decodeRecord(record, '')) {
      if (event.type === 'item') {
        const use = fileNamedBy(event.item, cwd);
        if (use) this.#awaited.set(event.item.id, use);
      } else if (event.type === 'result') {
        const use = this.#awaited.get(event.toolId);
        this.#awaited.delete(event.toolId);
        if (use && event.status === 'ok') addUse(this.#uses, use);
      }
    }
  }
}
