import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDotDashed,
  CircleSlash,
  CircleX,
  Hand,
  LoaderCircle,
  type LucideIcon,
  Send,
  Unplug,
} from 'lucide-react';
import type { SessionState } from '../../../contract/choices.ts';
import type { Session } from '../../../contract/sessions.ts';
import type { WorkStatus } from '../../../core/session-state.ts';
import { describeNextWakeup } from '../../../core/timers.ts';
import { cx } from '../../ui/cx.ts';
import { useIsAway, useLive } from '../connection/status.ts';

interface Look {
  word: string;
  shape: LucideIcon;
  colour: string;
  spins?: boolean;
}

type Status = SessionState | WorkStatus | 'posted';

const LOOKS: Record<Status | 'unknown', Look> = {
  working: { word: 'Working', shape: LoaderCircle, colour: 'text-working', spins: true },
  'needs-you': { word: 'Needs you', shape: Hand, colour: 'text-attention' },
  background: { word: 'Background', shape: CircleDotDashed, colour: 'text-working' },
  done: { word: 'Done', shape: CircleCheck, colour: 'text-ok' },
  idle: { word: 'Idle', shape: Circle, colour: 'text-muted' },
  failed: { word: 'Failed', shape: CircleX, colour: 'text-danger' },
  stopped: { word: 'Stopped', shape: CircleSlash, colour: 'text-muted' },
  ended: { word: 'Ended', shape: Circle, colour: 'text-muted' },
  posted: { word: 'Posted', shape: Send, colour: 'text-muted' },
  unreachable: { word: 'Unreachable', shape: Unplug, colour: 'text-muted' },
  unknown: { word: 'Unknown', shape: CircleDashed, colour: 'text-muted' },
};

interface Props {
  session: Session;
  /** Shown in place of the session's state. */
  status?: Status;
}

function useLook({ session, status = session.state }: Props): Look {
  const isAway = useIsAway(session.host);
  if (!useLive(isAway ? undefined : session.host)) return LOOKS.unknown;
  if (session.waiting?.problem) return { ...LOOKS.failed, word: 'Refused' };
  if (isAway) return LOOKS.unreachable;
  const look = LOOKS[status];
  if (status === 'background' && session.continuesAt) return { ...look, word: 'Usage limit' };
  if (status === 'background' && session.timers && session.background.length === 0) {
    return { ...look, word: describeNextWakeup(session.timers) };
  }
  return status === 'working' ? { ...look, word: session.activity ?? look.word } : look;
}

/** Always goes with a `StateWord`, which names it. */
export function StateShape(props: Props) {
  const { shape: Shape, colour, spins } = useLook(props);
  return <Shape aria-hidden size={14} className={cx(colour, spins && 'animate-spin')} />;
}

export function StateWord(props: Props) {
  const { word, colour } = useLook(props);
  return (
    <span title={props.session.failure ?? undefined} className={cx('shrink-0', colour)}>
      {word}
    </span>
  );
}
