import { ChevronDown } from 'lucide-react';
import type { Goal } from '../../../contract/goals.ts';
import type { Session } from '../../../contract/sessions.ts';
import { isOpen } from '../../../core/goal/rules.ts';
import { cx } from '../../ui/cx.ts';
import { useConversation } from '../conversation/store.ts';
import { useCommands } from '../palette/commands.ts';
import { useExpanded } from '../transcript/expanded.ts';
import { getCheckAction, goalActions } from './actions.ts';
import { GoalDetails } from './GoalDetails.tsx';
import { GoalButtons, GoalHoldUp, GoalStatus } from './GoalStatus.tsx';
import { LimitNotice } from './LimitNotice.tsx';
import { TimerNotice } from './TimerNotice.tsx';

function Bar({ session, goal }: { session: Session; goal: Goal }) {
  const [isChosen, toggle] = useExpanded(session.id, 'goal');
  // It gives way to a request, which needs the room.
  const open = isChosen && session.pending.length === 0;
  const title = open ? "Hide the goal's verdicts" : "Show the goal's verdicts";
  const checkAction = getCheckAction(session);
  const commands = [
    ...(isOpen(goal) ? goalActions(session) : []),
    ...(checkAction ? [checkAction] : []),
    { id: 'goal.toggle', title, forRemote: true, run: toggle },
  ];
  useCommands(commands.map((command) => ({ ...command, group: 'Session' })));
  return (
    <section aria-label="Goal" className="shrink-0 rounded-lg border border-line text-sm leading-5">
      <div className="flex items-center pr-0.5">
        <button
          type="button"
          aria-expanded={open}
          className="flex h-8 min-w-0 flex-1 items-center gap-2 rounded-lg px-3 text-left touch:h-11"
          onClick={toggle}
        >
          <GoalStatus goal={goal} />
          {!open && <span className="truncate text-muted">{goal.condition}</span>}
          <ChevronDown
            aria-hidden
            size={14}
            className={cx('ml-auto shrink-0 text-muted', !open && 'rotate-180')}
          />
        </button>
        {isOpen(goal) && <GoalButtons session={session} variant="ghost" />}
      </div>
      <GoalHoldUp session={session} goal={goal} className="px-3 pb-2" />
      {open && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
        <div tabIndex={0} className="relative max-h-[min(18rem,35cqh)] overflow-y-auto px-3 pb-2.5">
          <GoalDetails session={session} goal={goal} />
        </div>
      )}
    </section>
  );
}

/** Above the composer. A goal that has ended stays until the user's next message. */
export default function GoalBar({ session }: { session: Session }) {
  const { id, goal, continuesAt, timers } = session;
  const endsInVerdict = useConversation(id, ({ items }) =>
    Boolean(items.findLast((item) => item.kind === 'user' || item.round)?.round),
  );
  const isShown = isOpen(goal) || (goal?.status !== 'cleared' && endsInVerdict);
  return (
    <>
      {goal && isShown && <Bar session={session} goal={goal} />}
      {continuesAt && <LimitNotice sessionId={id} at={continuesAt} />}
      {timers && <TimerNotice session={session} timers={timers} />}
    </>
  );
}
