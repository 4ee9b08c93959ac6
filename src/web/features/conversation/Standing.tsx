import { Archive, Hand } from 'lucide-react';
import type { Session } from '../../../contract/sessions.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { Lazy } from '../../ui/Lazy.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useIsAway, useLive } from '../connection/status.ts';
import { AwayNotice } from '../machines/AwayNotice.tsx';
import { loadHold } from '../projects/load.ts';
import { HookAdvice } from '../requests/HookAdvice.tsx';
import { canBranchOff } from '../sessions/abilities.ts';
import { fileSessions } from '../sessions/filing.ts';
import { useSession } from '../sessions/store.ts';
import { needsYou } from '../sessions/waiting.ts';
import { isOwner } from '../sign-in/role.ts';
import { MissingFolder } from './MissingFolder.tsx';

function Archived({ session }: { session: Session }) {
  const button = (
    <Button size="sm" onClick={() => attempt(() => fileSessions([session], { archived: false }))}>
      Unarchive
    </Button>
  );
  return (
    <Notice
      tone="plain"
      icon={Archive}
      title="This session is archived"
      button={isOwner() && button}
    >
      {session.readOnly === null && 'A new message brings it back too.'}
    </Notice>
  );
}

function outlookOf({ waiting, live }: Session): string {
  if (waiting?.isAll) return 'This session starts there once it is back.';
  return `${live ? 'Work there may be going on. ' : ''}This catches up by itself, and your messages wait.`;
}

/** What to know before writing to a session. */
export function Standing({ sessionId }: { sessionId: string }) {
  const session = useSession(sessionId);
  const isLive = useLive(session?.host);
  const isAway = useIsAway(session?.host);
  if (!session) return null;
  const waitsElsewhere = isLive && needsYou(session) && session.pending.length === 0;
  return (
    <>
      {isAway && <AwayNotice host={session.host}>{outlookOf(session)}</AwayNotice>}
      {waitsElsewhere && (
        <Notice tone="attention" icon={Hand} title={session.activity ?? 'Waiting for you'}>
          <HookAdvice session={session} />
        </Notice>
      )}
      {isOwner() && canBranchOff(session) && session.readOnly === null && (
        <MissingFolder session={session} />
      )}
      {session.role === 'project' && session.projectId && (
        <Lazy load={loadHold} name="The project" props={{ projectId: session.projectId }} />
      )}
      {session.archived && <Archived session={session} />}
    </>
  );
}
