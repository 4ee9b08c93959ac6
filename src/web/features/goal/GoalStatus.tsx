import {
  Ban,
  CircleCheck,
  CirclePause,
  CircleSlash,
  CircleX,
  type LucideIcon,
  Target,
} from 'lucide-react';
import type { Goal } from '../../../contract/goals.ts';
import type { Session } from '../../../contract/sessions.ts';
import { isGoalFailed } from '../../../core/goal/rules.ts';
import { STATUS_WORDS } from '../../../core/goal/words.ts';
import { attempt } from '../../ui/action.ts';
import { Button, type ButtonProps } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { goalActions } from './actions.ts';

const LOOKS: Record<Goal['status'] | 'error', [LucideIcon, string]> = {
  active: [Target, 'text-working'],
  met: [CircleCheck, 'text-ok'],
  impossible: [Ban, 'text-danger'],
  paused: [CirclePause, 'text-ink'],
  cleared: [CircleSlash, 'text-muted'],
  error: [CircleX, 'text-danger'],
};

interface Props {
  session: Session;
  goal: Goal;
}

export function GoalStatus({ goal }: Pick<Props, 'goal'>) {
  const [Icon, colour] =
    LOOKS[goal.status === 'paused' && isGoalFailed(goal) ? 'error' : goal.status];
  const word = STATUS_WORDS[goal.status].toLowerCase();
  return (
    <span className={cx('flex shrink-0 items-center gap-2 font-medium', colour)}>
      <Icon aria-hidden size={14} />
      {goal.checking ? 'Checking the goal' : `Goal ${word}`}
    </span>
  );
}

/** Why nothing is being done for it just now, if that needs saying. */
export function GoalHoldUp({ session, goal, className }: Props & { className?: string }) {
  const isPutOff = goal.status === 'active' && session.state === 'background';
  const waiting = isPutOff && !session.continuesAt && 'The verdict waits for background work.';
  const text = goal.status === 'paused' || goal.status === 'cleared' ? goal.reason : waiting;
  return text && <p className={cx('text-muted wrap-anywhere', className)}>{text}</p>;
}

export function GoalButtons({ session, variant }: Pick<Props, 'session'> & ButtonProps) {
  // By place, so that the focus stays when Pause turns into Resume.
  return goalActions(session).map(({ label, run }, place) => (
    <Button key={place} size="sm" variant={variant} onClick={() => attempt(run)}>
      {label}
    </Button>
  ));
}
