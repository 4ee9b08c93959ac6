import { useEffect } from 'react';
import type { LayoutPane } from '../../../contract/layouts.ts';
import { CONVERSATION, close, paneShowing, setSession } from '../../../core/layout/layout.ts';
import { navigate, useRoute } from '../../route.ts';
import { cx } from '../../ui/cx.ts';
import { Lazy } from '../../ui/Lazy.tsx';
import { Composer } from '../composer/Composer.tsx';
import { Outgoing } from '../composer/Outgoing.tsx';
import { useLive } from '../connection/status.ts';
import { FamilyPlace } from '../families/FamilyPlace.tsx';
import { GoalPlace } from '../goal/GoalPlace.tsx';
import { Header } from '../header/Header.tsx';
import { useSlot } from '../layout/slot.ts';
import { adjust, useIsSplit } from '../layout/store.ts';
import { WhileInReach } from '../machines/AwayNotice.tsx';
import { ModPlace } from '../mod-ui/ModPlace.tsx';
import { NewSession } from '../new-session/NewSession.tsx';
import { Plan } from '../plan/Plan.tsx';
import { loadBar } from '../projects/load.ts';
import { Requests } from '../requests/Requests.tsx';
import { useSessionPart } from '../sessions/store.ts';
import { useMarkSeen } from '../sessions/use-mark-seen.ts';
import { Divider } from '../transcript/Notes.tsx';
import { Transcript } from '../transcript/Transcript.tsx';
import { PaneProvider } from './PaneProvider.tsx';
import { Refusal, useRefusal } from './Refusal.tsx';
import { Standing } from './Standing.tsx';
import { useConversation } from './store.ts';

const ARRIVALS = { resumed: 'Resumed session', forked: 'Resumed session, as a fork' };

/** Its room is kept from the start, so that the conversation does not move when it arrives. */
const KIN_BAR = cx(
  'flex h-9 shrink-0 items-center gap-0.5 border-b border-line pr-2 pl-4 text-xs text-muted',
  'touch:h-11 cramped:hidden',
);

/** An address may hold a prefix or Claude's id; the rest of the page goes by Ropewalk's. */
function useFullId({ id, sessionId }: LayoutPane): void {
  const fullId = useConversation(sessionId, (view) => view.session.id);
  useEffect(() => {
    if (!fullId || fullId === sessionId) return;
    const route = useRoute.getState();
    // It turns out to be a session that another pane shows.
    adjust((layout) => (paneShowing(layout, CONVERSATION, fullId) ? close(layout, id) : layout));
    if (route.sessionId === sessionId) navigate({ ...route, sessionId: fullId }, { replace: true });
    else adjust((layout) => setSession(layout, id, fullId));
  }, [id, fullId, sessionId]);
}

/** Apart, so that the end of a turn does not redraw the pane. */
function MarkSeen({ sessionId }: { sessionId: string | undefined }) {
  useMarkSeen(useSlot().isVisible ? sessionId : undefined);
  return null;
}

export function ConversationPane({ pane }: { pane: LayoutPane }) {
  const { sessionId } = pane;
  const arrival = useRoute((route) => route.sessionId === sessionId && route.arrival);
  const refusal = useRefusal(sessionId);
  const host = useSessionPart(sessionId, (session) => session.host);
  const projectId = useSessionPart(sessionId, (session) => session.projectId);
  // On a phone a request needs the room, or its buttons would show without what they allow.
  const isAsked = useConversation(sessionId, (view) => view.session.pending.length > 0);
  const live = useLive(host);
  const isSplit = useIsSplit();
  useFullId(pane);

  return (
    <PaneProvider pane={pane}>
      <MarkSeen sessionId={sessionId} />
      <Header />
      {sessionId && projectId && (
        <section aria-label="Project" className={KIN_BAR}>
          <Lazy load={loadBar} name="The project" props={{ projectId, sessionId }} />
        </section>
      )}
      {sessionId && !projectId && <FamilyPlace sessionId={sessionId} className={KIN_BAR} />}
      {refusal === undefined || !sessionId ? (
        <div data-stale={live ? undefined : ''} className="flex min-h-0 flex-1 flex-col">
          {arrival && (
            <div className="mx-auto w-[calc(100%-2rem)] max-w-reading">
              <Divider>{ARRIVALS[arrival]}</Divider>
            </div>
          )}
          {sessionId ? (
            <Transcript key={sessionId} sessionId={sessionId} footer={<Outgoing />} />
          ) : (
            <NewSession />
          )}
          <div
            className={cx(
              'flex max-h-[80%] shrink-0 flex-col px-4 pb-3 cramped:max-h-full',
              isAsked && 'max-md:max-h-[90%]',
              sessionId || isSplit ? 'md:pb-4' : 'md:pb-[30dvh] md:has-data-brief:pb-[8dvh]',
            )}
          >
            <div className="mx-auto flex min-h-0 w-full max-w-reading flex-col gap-2">
              {sessionId && (
                <WhileInReach host={host}>
                  <GoalPlace sessionId={sessionId} />
                </WhileInReach>
              )}
              <div className={cx('contents', isAsked && 'max-md:hidden')}>
                {sessionId && <Plan sessionId={sessionId} />}
              </div>
              {sessionId && (
                <WhileInReach host={host}>
                  <ModPlace part="question" sessionId={sessionId} />
                  <Requests sessionId={sessionId} />
                </WhileInReach>
              )}
              {sessionId && <Standing sessionId={sessionId} />}
              {sessionId && <ModPlace part="strip" sessionId={sessionId} />}
              <Composer />
              {sessionId && <ModPlace part="footer" sessionId={sessionId} />}
            </div>
          </div>
        </div>
      ) : (
        <Refusal sessionId={sessionId} reason={refusal} />
      )}
    </PaneProvider>
  );
}
