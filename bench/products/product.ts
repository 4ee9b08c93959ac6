import type { Locator, Page } from 'playwright-core';
import type { Sign } from '../rig.ts';

export interface ListedSession {
  title: string;
  cwd: string;
}

/** What differs between products. All that is timed is written once, against this. */
export interface Product {
  /** Resolves once a page can be asked for. */
  start(): Promise<unknown>;
  stop(): Promise<unknown>;
  /** Removes all that it has stored, so that the next start is a first run. */
  forget(): void;
  /** Resolves once it has done what it does in the background after a first run. */
  caughtUp(): Promise<unknown>;
  /** Its own long-lived processes, without any `claude`. */
  pids(): Promise<number[]>;

  /** Starts loading its first screen or a session, signed in. */
  visit(page: Page, sessionId?: string): Promise<unknown>;
  /** What shows that its list has come, given the newest session. */
  listSign(newest: ListedSession): Sign;
  /** Brings a session's row into the list. */
  rowOf(page: Page, session: ListedSession): Promise<Locator>;

  /** Returns the field of its full-text search. */
  openSearch(page: Page): Promise<Locator>;
  /** Selects the marked words in the messages that it has found. */
  hitMarks: string;
  nothingFound: string;

  /** From its first screen to the composer of a new session in the world's project. */
  newSession(page: Page): Promise<Locator>;
  turnEnded(page: Page): Promise<unknown>;
  /** Ends the `claude` of the page's session, where that would stay. */
  endSession(page: Page): Promise<unknown>;
}
