// What a sequence knows, apart from the product: who wrote what, and when.
import type { Dice } from '../chaos/dice.ts';
import type { HostProcess } from './host-process.ts';
import type { Files } from './repository.ts';

export interface ModelSession {
  id: string;
  /** The author's name in its tokens. */
  name: string;
  cwd: string;
  /** `clock`: every token with a higher number was written later. */
  messages: { id: string; clock: number }[];
  rewinds: { id: string; clock: number }[];
  /** Others' tokens that its rewinds brought back, and that a further rewind may take away again. */
  restoredTokens: Set<string>;
  /** What its worktree held when it was removed. */
  removedFiles?: Files;
}

export interface Model {
  random: Dice;
  host: HostProcess;
  root: string;
  sessions: ModelSession[];
  /** The number of the last token. */
  clock: number;
  /** For each commit by another author: its token, until a later one replaces it. */
  teamCommits: { commit: string; path: string; token: string }[];
  /** Of what happened, for the report of a violation. */
  log: string[];
  count(name: string): void;
}

export const createToken = (model: Model, author: string) => `${author}-${++model.clock}`;

export function parseToken(token: string) {
  const [author, clock] = token.split('-');
  return { author, clock: Number(clock) };
}
