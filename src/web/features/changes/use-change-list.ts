import type { Scope } from '../../../contract/changes.ts';
import type { Session } from '../../../contract/sessions.ts';
import { api } from '../../hub.ts';
import { useFresh } from '../../ui/use-fresh.ts';
import { useWorkspaceVersion } from '../workspace/watch.ts';

export function useChangeList(session: Session, scope: Scope) {
  const { id } = session;
  return useFresh(`list ${id} ${scope}`, useWorkspaceVersion(session), () =>
    api.changes.list({ id, scope }),
  );
}
