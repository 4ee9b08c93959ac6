import type { Outputs } from '../../contract/files.ts';
import { isInside } from '../../node/paths.ts';
import { inFolders } from '../files/access.ts';
import { outputsOf } from '../files/outputs.ts';
import { readPart } from '../files/read.ts';
import { isCloud } from '../sandbox/sandboxes.ts';
import type { SessionRunner } from '../sessions/session-runner.ts';

/** A sandbox that does not answer must not hold up a report for ever. */
const ANSWER_MS = 120_000;

export interface Workspace {
  outputs(): Promise<Outputs>;
  read(path: string, from: number): ReturnType<typeof readPart>;
  holds(path: string): boolean;
}

/** A session's files, here or in its sandbox. Undefined while that does not run. */
export function workspaceOf(session: SessionRunner): Workspace | undefined {
  const { id, cwd, extraDirs } = session.record;
  if (!isCloud(session)) {
    return {
      outputs: () => outputsOf(session.services, session),
      read: async (path, from) => readPart(session, await inFolders(session, path), from),
      holds: (path) => [cwd, ...extraDirs].some((folder) => isInside(folder, path)),
    };
  }
  const { guest, mirror } = session.place.inside ?? {};
  const inTime = () => ({ signal: AbortSignal.timeout(ANSWER_MS) });
  return (
    guest && {
      async outputs() {
        await mirror?.shareConversations();
        return guest.client.files.outputs({ id }, inTime());
      },
      read: (path, from) => guest.client.files.read({ id, path, from }, inTime()),
      holds: () => true,
    }
  );
}
