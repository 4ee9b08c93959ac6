// What a thread's card, row and header have in common.
import { CircleSlash, Clock, Cloud, Folder, GitBranch } from 'lucide-react';
import type { Child } from '../../../contract/families.ts';
import type { Place, Thread } from '../../../contract/projects.ts';
import { getChildOutcome } from '../../../core/family.ts';
import { getWorkStatus } from '../../../core/session-state.ts';
import { folderName } from '../folders/paths.ts';
import { onMachine } from '../machines/names.ts';
import { StateShape, StateWord } from '../sessions/state.tsx';
import { useSessions } from '../sessions/store.ts';

/** All that a state needs, which a session's child has too. */
export type Stated = Pick<Thread | Child, 'id' | 'state' | 'report'>;

/** None while it is queued, or once it is deleted. */
export const useThreadSession = ({ id }: Pick<Thread, 'id'>) =>
  useSessions(({ byId }) => byId.get(id));

const isStoppedAndGone = ({ state, report }: Stated) =>
  state === 'gone' && report?.outcome === 'stopped';

/** Undefined without a session, and while queued, when its session would pass for finished. */
function useWorkStatus(thread: Stated) {
  const session = useThreadSession(thread);
  if (!session || thread.state === 'queued') return undefined;
  const status = getWorkStatus(session.state, getChildOutcome(session, thread.report));
  return { session, status };
}

export function ThreadShape({ thread }: { thread: Stated }) {
  const work = useWorkStatus(thread);
  if (work) return <StateShape {...work} />;
  const Shape = thread.state === 'gone' ? CircleSlash : Clock;
  return <Shape aria-hidden size={14} className="text-muted" />;
}

function wordWithoutSession(thread: Stated): string {
  const { state } = thread;
  if (isStoppedAndGone(thread)) return 'Stopped';
  if (state === 'gone') return 'No session';
  if (state === 'failed') return 'Failed';
  return state === 'queued' ? 'Queued' : 'Starting';
}

export function ThreadWord({ thread }: { thread: Stated }) {
  const work = useWorkStatus(thread);
  if (work) return <StateWord {...work} />;
  return <span className="shrink-0 text-muted">{wordWithoutSession(thread)}</span>;
}

export const PLACE_ICONS = { sandbox: Cloud, worktree: GitBranch, folder: Folder };

export function placeName({ kind, cwd, host }: Place): string {
  const names = { sandbox: 'Sandbox', worktree: 'Worktree', folder: `Folder ${folderName(cwd)}` };
  return onMachine(names[kind], host);
}

export function PlaceMark({ place }: { place: Place }) {
  const Icon = PLACE_ICONS[place.kind];
  return (
    <span title={place.why ?? undefined} className="flex min-w-0 items-center gap-1">
      <Icon aria-hidden size={12} className="shrink-0" />
      <span className="truncate">{placeName(place)}</span>
    </span>
  );
}

/** What a thread does, waits for or last said. */
export function newsOf({ detail, group, plan, report }: Thread): string | undefined {
  if (detail) return detail;
  if (group !== 'working') return report?.text;
  return plan.find(({ status }) => status === 'in_progress')?.text;
}
