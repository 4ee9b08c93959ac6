import { closeSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync, type StatementSync } from 'node:sqlite';
import { messageOf } from '../core/format.ts';
import { DiskFull, hasRoom, isDiskFull, spendReserve } from './disk.ts';
import { log, logFailure } from './log.ts';

type Value = string | number | null;

export const IN_MEMORY = ':memory:';
const RETRY_MS = 1000;
/** SQLite's primary result codes, which `node:sqlite` does not export. */
export const SQLITE = { BUSY: 5, IOERR: 10, CORRUPT: 11, FULL: 13, CANTOPEN: 14, NOTADB: 26 };
/** Corruption that SQLite reports with the generic SQLITE_ERROR. */
const CORRUPTION_MESSAGE = /unsupported file format|^vtable constructor/;

/** The primary result code, which is the low byte of `errcode`; 0 if `error` is not from SQLite. */
export const getResultCode = (error: unknown): number =>
  ((error as { errcode?: number } | undefined)?.errcode ?? 0) & 0xff;

export class Damaged extends Error {
  constructor(path: string, cause: string) {
    super(
      `${path} is damaged (${cause}). \`ropewalk repair\` saves all that can be read of it, and keeps the damaged file.`,
      { cause },
    );
  }
}

/** SQLite names neither the file nor, outside the main one, a full disk. */
export function explained(error: unknown, path: string): unknown {
  const message = messageOf(error);
  const code = getResultCode(error);
  const isWriteFailure = code === SQLITE.IOERR || code === SQLITE.CANTOPEN;
  if (code === SQLITE.FULL || (isWriteFailure && !hasRoom(dirname(path)))) {
    return new DiskFull(dirname(path));
  }
  // SQLite does not tell these two apart.
  if (code === SQLITE.IOERR) return new DiskFull(dirname(path), 'is over its quota, or failing');
  const isCorrupt =
    code === SQLITE.CORRUPT || code === SQLITE.NOTADB || CORRUPTION_MESSAGE.test(message);
  return isCorrupt ? new Damaged(path, message) : error;
}

/** SQLite gives its side files the permissions of the main one, so that is made first. */
export function openPrivately(path: string): DatabaseSync {
  if (path !== IN_MEMORY) closeSync(openSync(path, 'a', 0o600));
  return new DatabaseSync(path);
}

/** A SQLite file in WAL mode. `migrations[n]` takes its format from version n to n + 1. */
export class Database {
  /** Set once any statement has met damage. */
  damage: Damaged | undefined;
  readonly #path: string;
  readonly #connection: DatabaseSync;
  readonly #statements = new Map<string, StatementSync>();
  /** Writes that wait for room, oldest first. */
  #owed: [sql: string, values: Value[]][] = [];
  #isCollecting = false;
  #retry: NodeJS.Timeout | undefined;
  #undos: (() => void)[] = [];

  constructor(path: string, migrations: string[]) {
    this.#path = path;
    this.#connection = openPrivately(path);
    try {
      this.#exec(
        'PRAGMA busy_timeout = 5000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL',
      );
      this.#migrate(migrations);
    } catch (error) {
      this.#connection.close();
      throw error;
    }
  }

  /** Some writes wait for room, and reads do not show them yet. */
  get isBehind(): boolean {
    return this.#owed.length > 0;
  }

  /** For a cache, which a power cut may cost its last writes. */
  skipSyncing(): this {
    this.#exec('PRAGMA synchronous = NORMAL');
    return this;
  }

  /** Makes `procedure` callable from this connection's SQL, with one text argument. */
  defineProcedure(name: string, procedure: (argument: string) => void): void {
    this.#connection.function(name, (argument) => {
      procedure(String(argument));
      return null;
    });
  }

  /** Reads rows only as far as they are asked for. */
  *iterate<Row>(sql: string, ...values: Value[]): Iterable<Row> {
    try {
      yield* this.#prepared(sql).iterate(...values) as Iterable<Row>;
    } catch (error) {
      throw this.#explained(error);
    }
  }

  /** Returns the number of rows changed, which inside `eventually` is not known. */
  run(sql: string, ...values: Value[]): number {
    if (this.#isCollecting) {
      this.#owed.push([sql, values]);
      return 0;
    }
    this.#catchUp();
    return Number(this.#attempt(() => this.#prepared(sql, true).run(...values)).changes);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.#attempt(() => this.#prepared(sql).get(...values)) as Row | undefined;
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.#attempt(() => this.#prepared(sql).all(...values)) as Row[];
  }

  /** Inside another transaction, it is part of that one. */
  transaction<Result>(work: () => Result): Result {
    if (this.#connection.isTransaction || this.#isCollecting) return work();
    this.#catchUp();
    return this.#commit(work);
  }

  /** Takes back a change in memory, should the open transaction fail. */
  onRollback(undo: () => void): void {
    if (this.#connection.isTransaction) this.#undos.push(undo);
  }

  /**
   * A transaction for what has happened already, and so cannot be refused. On a full disk its
   * writes wait in memory, ahead of all later ones. `work` does not see them in what it reads.
   */
  eventually(work: () => void): void {
    if (this.#connection.isTransaction || this.#isCollecting) return work();
    this.#isCollecting = true;
    try {
      work();
    } finally {
      this.#isCollecting = false;
      if (!this.#retry) this.#catchUpOrWait();
    }
  }

  /** Leaves all in the main file, unless another process is reading it. */
  flush(): this {
    this.#catchUp();
    this.#exec('PRAGMA busy_timeout = 0; PRAGMA wal_checkpoint(TRUNCATE)');
    return this;
  }

  close(): void {
    clearTimeout(this.#retry);
    this.#connection.close();
  }

  #migrate(migrations: string[]): void {
    const version = this.get<{ user_version: number }>('PRAGMA user_version')?.user_version ?? 0;
    if (version > migrations.length) {
      throw new Error(`${this.#path} was written by a newer Ropewalk. Upgrade to open it.`);
    }
    if (version === migrations.length) return;
    this.transaction(() => {
      for (const migration of migrations.slice(version)) this.#exec(migration);
      this.#exec(`PRAGMA user_version = ${migrations.length}`);
    });
  }

  #commit<Result>(work: () => Result): Result {
    this.#exec('BEGIN IMMEDIATE');
    try {
      const result = work();
      this.#exec('COMMIT');
      return result;
    } catch (error) {
      if (this.#connection.isTransaction) this.#exec('ROLLBACK');
      for (const undo of this.#undos.splice(0).reverse()) undo();
      throw error;
    } finally {
      this.#undos = [];
    }
  }

  #catchUp(): void {
    if (!this.isBehind) return;
    const owed = this.#owed.splice(0);
    try {
      this.#commit(() => {
        for (const [sql, values] of owed) this.run(sql, ...values);
      });
      clearTimeout(this.#retry);
      this.#retry = undefined;
    } catch (error) {
      if (isDiskFull(error)) this.#owed = owed;
      throw error;
    }
  }

  #catchUpOrWait(isFirstTry = true): void {
    try {
      this.#catchUp();
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      if (isFirstTry) {
        log(`The disk is full. Writes to ${this.#path} take the reserve, or wait for room.`);
        spendReserve();
        return this.#catchUpOrWait(false);
      }
      this.#retry = setTimeout(() => this.#tryAgain(), RETRY_MS).unref();
    }
  }

  #tryAgain(): void {
    this.#retry = undefined;
    try {
      this.#catchUpOrWait(false);
    } catch (error) {
      logFailure('Writing what waited for room')(error);
    }
  }

  /** `run` needs `readBigInts`: it also returns the last rowid, and throws if that is above 2^53. */
  #prepared(sql: string, readBigInts = false): StatementSync {
    const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
    this.#statements.set(sql, statement);
    statement.setReadBigInts(readBigInts);
    return statement;
  }

  #exec(sql: string): void {
    this.#attempt(() => this.#connection.exec(sql));
  }

  #attempt<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw this.#explained(error);
    }
  }

  #explained(raw: unknown): unknown {
    const error = explained(raw, this.#path);
    if (error instanceof Damaged) this.damage = error;
    return error;
  }
}
