import type { Session } from '../../../contract/sessions.ts';
import { GoalDetails } from './GoalDetails.tsx';
import { GoalButtons, GoalHoldUp, GoalStatus } from './GoalStatus.tsx';

export function GoalCard({ session }: { session: Session }) {
  const { goal } = session;
  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center gap-1.5">
        <div className="flex-1">
          {goal ? <GoalStatus goal={goal} /> : <span className="text-muted">None is set.</span>}
        </div>
        <GoalButtons session={session} />
      </div>
      {goal && <GoalHoldUp session={session} goal={goal} />}
      {goal && <GoalDetails session={session} goal={goal} />}
    </div>
  );
}
