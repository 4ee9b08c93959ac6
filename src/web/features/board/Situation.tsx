import type { PendingRequest } from '../../../contract/requests.ts';
import type { Session } from '../../../contract/sessions.ts';
import { formatAge, oneLine, plural } from '../../../core/format.ts';
import { revealHidden } from '../../../core/hidden-characters.ts';
import { describeTimer } from '../../../core/timers.ts';
import { Button } from '../../ui/Button.tsx';
import { HookAdvice } from '../requests/HookAdvice.tsx';
import { needsYou } from '../sessions/waiting.ts';
import { showRequests } from './RequestDialog.tsx';

const WANTS: Record<PendingRequest['kind'], (tool: string) => string> = {
  permission: (tool) => `Wants to use ${tool}`,
  question: () => 'Has a question',
  plan: () => 'Proposes a plan',
  elicitation: (server) => `${server} asks for input`,
};

/** Only a glimpse: nothing can be allowed without the whole request in view. */
function Request({ session, request }: { session: Session; request: PendingRequest }) {
  const { command, file_path, url, message } = request.input;
  const subject = command ?? file_path ?? url ?? message;
  const { wants, glimpse } = revealHidden({
    wants: WANTS[request.kind](request.tool),
    glimpse: typeof subject === 'string' ? oneLine(subject, 200) : '',
  }).shown;
  const more = session.pending.length - 1;
  return (
    <div className="flex items-end gap-3">
      <p className="min-w-0 flex-1">
        <span className="block truncate font-medium">
          {wants}
          {more > 0 && `, and ${more} more`}
        </span>
        <code className="mt-1 block truncate text-muted empty:hidden">{glimpse}</code>
      </p>
      <Button
        size="sm"
        variant="primary"
        className="z-10"
        onClick={() => void showRequests(session.id)}
      >
        Review
      </Button>
    </div>
  );
}

function remarkOn(session: Session, now: number): string {
  const { state, background, queued, turnStartedAt } = session;
  if (session.derived) return 'This state is read from its transcript alone.';
  if (state === 'failed') return session.failure ?? '';
  if (state === 'done') return 'It has an answer that you have not read.';
  if (state === 'idle') return session.live ? 'Open, and waiting for a message.' : 'Not running.';
  const age = formatAge(turnStartedAt ?? now, now);
  const facts = [
    age !== 'now' && `This turn began ${age} ago.`,
    session.family && 'It waits for the sessions that it started.',
    queued > 0 && `${plural(queued, 'message')} queued.`,
    background.length > 0 && `Running: ${background.map((task) => task.description).join(', ')}`,
    ...(session.timers ?? []).map(describeTimer),
  ];
  return facts.filter(Boolean).join(' ') || (session.readOnly ?? 'Running in Ropewalk.');
}

/** What a session on the board waits for, or else what there is to know. */
export function Situation({ session, now }: { session: Session; now: number }) {
  const [request] = session.pending;
  if (request) return <Request session={session} request={request} />;
  if (!needsYou(session)) {
    return <p className="line-clamp-3 text-muted wrap-anywhere">{remarkOn(session, now)}</p>;
  }
  return (
    <>
      <p className="truncate font-medium">{session.activity}</p>
      <p className="mt-1 text-muted">
        <HookAdvice session={session} />
      </p>
    </>
  );
}
