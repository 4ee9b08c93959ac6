import { Lazy } from '../../ui/Lazy.tsx';
import { useConversation } from '../conversation/store.ts';
import { loadBar } from './load.ts';

/** Fetches the goal's code only for a session that needs it. */
export function GoalPlace({ sessionId }: { sessionId: string }) {
  const session = useConversation(sessionId, (view) =>
    view.session.goal || view.session.continuesAt || view.session.timers ? view.session : undefined,
  );
  return session && <Lazy load={loadBar} name="The goal" props={{ session }} />;
}
