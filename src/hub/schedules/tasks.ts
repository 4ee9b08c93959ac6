import type { Schedule, Task } from '../../contract/schedules.ts';
import { type NamedStore } from '../named-store.ts';
import type { Plan } from './timing.ts';

export interface Webhook extends Omit<NonNullable<Schedule['github']>, 'url'> {
  /** Kept as it is, since signatures are checked with it. */
  secret: string;
}

export interface StoredTask extends Task, Plan {
  id: string;
  paused: boolean;
  lastSessionId: string | null;
  tokenHash: string | null;
  webhook: Webhook | null;
}

export type Tasks = NamedStore<StoredTask>;
