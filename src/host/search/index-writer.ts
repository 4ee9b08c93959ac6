import { createHash } from 'node:crypto';
import { costOf, tokensOf } from '../../core/prices.ts';
import { indexedForm } from '../../core/search-text.ts';
import type { Usage } from '../../core/timeline/record.ts';
import type { Database } from '../../node/database.ts';
import { documentId, QUARTER_MS, sourceWord } from './index-format.ts';

export interface Source {
  id: number;
  name: string;
  claudeId: string;
  cwd: string | null;
  readTo: number;
  seam: string;
  stamp: string;
}

interface Document {
  source: number;
  offset: number;
  length: number;
  itemId: string;
  at: number;
  text: string;
}

export interface ModelCall {
  id: string;
  /** Its conversation, unless a program other than Ropewalk made the call. */
  claudeId: string | undefined;
  at: number;
  project: string;
  model: string;
  usage: Usage;
}

const BATCH_CHARACTERS = 3_000_000;
const BATCH_CALLS = 20_000;

/** Collects what was read, and commits it in large batches together with how far each file got. */
export class IndexWriter {
  readonly #db: Database;
  #documents: Document[] = [];
  #characters = 0;
  readonly #calls = new Map<string, ModelCall>();
  readonly #sources = new Map<string, Source>();
  #lastSourceId: number;

  constructor(db: Database) {
    this.#db = db;
    this.#lastSourceId =
      db.get<{ id: number | null }>('SELECT max(id) AS id FROM sources')?.id ?? 0;
  }

  get isFull(): boolean {
    return this.#characters > BATCH_CHARACTERS || this.#calls.size > BATCH_CALLS;
  }

  source(name: string, claudeId: string): Source {
    const sql = `SELECT id, name, claude_id AS claudeId, cwd, read_to AS readTo, seam, stamp
                 FROM sources WHERE name = ?`;
    const known = this.#sources.get(name) ?? this.#db.get<Source>(sql, name);
    return (
      known ?? {
        id: ++this.#lastSourceId,
        name,
        claudeId,
        cwd: null,
        readTo: 0,
        seam: '',
        stamp: '',
      }
    );
  }

  advance(source: Source): void {
    this.#sources.set(source.name, { ...source });
  }

  addDocument(document: Document): void {
    this.#documents.push(document);
    this.#characters += document.text.length;
  }

  /** Of the lines of one call, the one with the most output has the final count. */
  addCall(call: ModelCall): void {
    const key = `${call.claudeId} ${call.id}`;
    const earlier = this.#calls.get(key);
    if (earlier && tokensOf(earlier.usage).output >= tokensOf(call.usage).output) return;
    this.#calls.set(key, call);
  }

  /** Usage stays: what was spent was spent. */
  forget(source: number, from = 0, until = Number.MAX_SAFE_INTEGER): void {
    const isInRange = (each: Document) =>
      each.source === source && each.offset >= from && each.offset < until;
    this.#documents = this.#documents.filter((each) => !isInRange(each));
    const range = 'FROM documents WHERE source = ? AND offset >= ? AND offset < ?';
    this.#db.transaction(() => {
      this.#db.run(`DELETE FROM words WHERE rowid IN (SELECT id ${range})`, source, from, until);
      this.#db.run(`DELETE ${range}`, source, from, until);
    });
  }

  /** A transcript, with its subagents'. */
  removeTranscript(name: string): void {
    this.commit();
    const sql = 'SELECT id FROM sources WHERE name = ?1 OR claude_id = ?1';
    this.#db.transaction(() => {
      for (const { id } of this.#db.all<{ id: number }>(sql, name)) {
        this.forget(id);
        this.#db.run('DELETE FROM sources WHERE id = ?', id);
      }
    });
  }

  commit(): void {
    // FTS5 is many times faster with ids that rise.
    const documents = this.#documents.sort((a, b) => a.at - b.at);
    this.#db.transaction(() => {
      let lastId = -1;
      for (const document of documents) lastId = this.#insert(document, lastId + 1);
      for (const call of this.#calls.values()) this.#count(call);
      for (const { id, name, claudeId, cwd, readTo, seam, stamp } of this.#sources.values()) {
        const sql = 'INSERT OR REPLACE INTO sources VALUES (?, ?, ?, ?, ?, ?, ?)';
        this.#db.run(sql, id, name, claudeId, cwd, readTo, seam, stamp);
      }
    });
    this.#documents = [];
    this.#characters = 0;
    this.#calls.clear();
    this.#sources.clear();
  }

  #insert({ source, offset, length, itemId, at, text }: Document, lowestId: number): number {
    let id = Math.max(documentId(at), lowestId);
    const add = 'INSERT OR IGNORE INTO documents VALUES (?, ?, ?, ?, ?)';
    while (this.#db.run(add, id, source, offset, length, itemId) === 0) {
      const sql = 'SELECT 1 FROM documents WHERE source = ? AND item_id = ?';
      // Claude Code wrote the record a second time.
      if (this.#db.get(sql, source, itemId)) return lowestId - 1;
      id++;
    }
    const sql = 'INSERT INTO words (rowid, text, source) VALUES (CAST(? AS INTEGER), ?, ?)';
    this.#db.run(sql, id, indexedForm(text), sourceWord(source));
    return id;
  }

  #count({ id, claudeId, at, project, model, usage }: ModelCall): void {
    const hash = createHash('md5').update(id).digest().readUIntBE(0, 6);
    const before = this.#db.get<{ output: number }>(
      'SELECT output FROM counted WHERE hash = ?',
      hash,
    );
    const tokens = tokensOf(usage);
    if (claudeId !== undefined) {
      this.#db.run(
        `INSERT INTO calls VALUES (?, ?, ?, ?, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET output = max(output, excluded.output)`,
        claudeId,
        hash,
        Math.floor(at),
        model,
        ...[tokens.input, tokens.output, tokens.cacheRead, tokens.cacheWrite].map(Math.round),
      );
    }
    if (before && before.output >= tokens.output) return;
    this.#db.run('INSERT OR REPLACE INTO counted VALUES (?, ?)', hash, tokens.output);

    let cost = costOf(model, usage);
    if (before) {
      cost &&= cost - (costOf(model, { ...usage, output_tokens: before.output }) ?? 0);
      Object.assign(tokens, { input: 0, cacheRead: 0, cacheWrite: 0 });
      tokens.output -= before.output;
    }
    this.#db.run(
      `INSERT INTO usage VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
         input = input + excluded.input, output = output + excluded.output,
         cache_read = cache_read + excluded.cache_read,
         cache_write = cache_write + excluded.cache_write, cost = cost + excluded.cost`,
      Math.floor(at / QUARTER_MS),
      project,
      model,
      ...[tokens.input, tokens.output, tokens.cacheRead, tokens.cacheWrite].map(Math.round),
      cost ?? null,
    );
  }
}
