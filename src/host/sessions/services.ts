import type { Settings } from '../../contract/system.ts';
import type { Database } from '../../node/database.ts';
import type { SessionList } from '../../node/session-list.ts';
import type { HubCalls } from '../agents/hub-calls.ts';
import type { Attachments } from '../conversation/attachments.ts';
import type { Trust } from '../folders/trust.ts';
import type { Keeper } from '../history/keeper.ts';
import type { Mods } from '../mods/mods.ts';
import type { OperationType, WorkspaceOperations } from '../operations/operations.ts';
import type { RestoreIntent } from '../operations/restore-files.ts';
import type { Surroundings } from '../outside/surroundings.ts';
import type { Supervisor } from '../processes/supervisor.ts';
import type { Sandboxes } from '../sandbox/sandboxes.ts';
import type { Snapshots } from '../snapshots/snapshots.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import type { Companion } from './companion.ts';
import type { Outcomes } from './outcomes.ts';
import type { SessionRecord } from './record.ts';

/** What the sessions of one host share. */
export interface Services {
  db: Database;
  supervisor: Supervisor;
  trust: Trust;
  outcomes: Outcomes;
  attachments: Attachments;
  surroundings: Surroundings;
  keeper: Keeper;
  operations: WorkspaceOperations;
  restoreOperation: OperationType<RestoreIntent>;
  snapshots: Snapshots;
  worktrees: Worktrees;
  sandboxes: Sandboxes;
  mods: Mods;
  hubCalls: HubCalls;
  list: SessionList;
  settings: Settings;
  companions: Set<Companion>;
  /** Whether any session of this host has that Claude conversation. */
  knows(claudeId: string): boolean;
  /** Call when a record has been stored. */
  claim(record: SessionRecord): void;
  /**
   * False if the host is on its way out, and the message is to wait for the next one. `isSettling`:
   * the last turn has its result, but Claude Code has yet to say that it is idle.
   */
  mayStartTurn(isSettling: boolean): Promise<boolean>;
}
