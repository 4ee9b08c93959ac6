import { AlarmClock } from 'lucide-react';
import type { Session, Timer } from '../../../contract/sessions.ts';
import { oneLine } from '../../../core/format.ts';
import { describeTimer, formatTimerCount } from '../../../core/timers.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { stopBackgroundWork } from '../sessions/actions.ts';

const MAX_SHOWN_TIMERS = 3;

export function TimerNotice({ session, timers }: { session: Session; timers: Timer[] }) {
  // During a turn, Stop would end the turn and leave the timers.
  const button = session.turnStartedAt === null && (
    <Button size="sm" onClick={() => attempt(() => stopBackgroundWork(session))}>
      {session.background.length > 0 ? 'Stop all background work' : 'Stop'}
    </Button>
  );
  return (
    <Notice tone="plain" icon={AlarmClock} title={formatTimerCount(timers)} button={button}>
      {timers.slice(0, MAX_SHOWN_TIMERS).map((timer) => (
        <span key={timer.id} className="block">
          {oneLine(describeTimer(timer), 160)}
        </span>
      ))}
    </Notice>
  );
}
