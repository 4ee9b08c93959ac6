// A cloud session's conversation is rewound here and its files by the guest, under one id.
import type { Rewind, RewindPreview } from '../../contract/rewinds.ts';
import { messageOf } from '../../core/format.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { rewindPoints, type Target } from '../rewinds/destination.ts';
import { tellClaude } from '../rewinds/other-sessions.ts';
import { type RewindRequest, type Rewinds, STALE_PREVIEW } from '../rewinds/rewinds.ts';
import { stopWork } from '../sessions/commands.ts';
import type { CloudSession } from './sandboxes.ts';

async function guestOf({ place }: CloudSession) {
  const { guest, mirror } = await place.start();
  await mirror.shareConversations();
  return guest.client.rewinds;
}

function joined(conversation: Rewind | undefined, files: Rewind | undefined): Rewind {
  if (!conversation || !files) return (conversation ?? files) as Rewind;
  const summary = files.summary.replace('Put ', 'Put the conversation and ');
  return { ...files, at: conversation.at, conversation: true, summary };
}

export function cloudRewinds(here: Rewinds, session: CloudSession) {
  const { id } = session.record;

  /** Which side has a part in going back to that point. */
  async function sidesOf({ undo }: Target) {
    const inside = await guestOf(session);
    if (!undo) return { inside, hasConversation: true, hasFiles: true };
    const isMeant = (rewind: Rewind) => rewind.id.startsWith(undo);
    const undone = (await inside.list({ id })).find(isMeant);
    const hasFiles = undone !== undefined;
    return {
      inside,
      hasFiles,
      isRevert: undone?.isRevert,
      hasConversation: here.list(session).some(isMeant) || !hasFiles,
    };
  }

  async function preview(target: Target): Promise<RewindPreview> {
    const { inside, hasConversation, hasFiles, isRevert } = await sidesOf(target);
    if (!hasConversation) {
      // The guest runs no turn, so it cannot tell.
      return {
        ...(await inside.preview({ ...target, id })),
        stopsWork: session.isBusy && !isRevert,
      };
    }
    const own = await here.preview(session, target);
    if (!hasFiles) return own;
    const inner = await inside.preview({ ...target, id }).catch((error: unknown) => ({
      ...own,
      filesProblem: `The sandbox could not plan the rewind: ${messageOf(error)}`,
    }));
    const { message, conversation, others, stopsWork } = own;
    return { ...inner, message, conversation, others, stopsWork };
  }

  return {
    preview,

    async points() {
      const [points, inner] = await Promise.all([
        rewindPoints(session),
        guestOf(session).then((inside) => inside.points({ id })),
      ]);
      const withFiles = new Set(inner.flatMap((point) => (point.hasFiles ? point.itemId : [])));
      return points.map((point) => ({ ...point, hasFiles: withFiles.has(point.itemId) }));
    },

    async list(): Promise<Rewind[]> {
      const own = new Map(here.list(session).map((rewind) => [rewind.id, rewind]));
      const listed = (await session.place.inside?.guest.client.rewinds.list({ id })) ?? [];
      const inner = new Map(listed.map((rewind) => [rewind.id, rewind]));
      return [...new Set([...own.keys(), ...inner.keys()])]
        .map((each) => joined(own.get(each), inner.get(each)))
        .sort((a, b) => b.at - a.at);
    },

    async apply(rewindId: string, request: RewindRequest): Promise<Rewind> {
      const { inside, ...sides } = await sidesOf(request);
      const isRepeat = (await inside.list({ id })).some((rewind) => rewind.id === rewindId);
      const wantsFiles = sides.hasFiles && request.what !== 'conversation';
      const wantsConversation = sides.hasConversation && request.what !== 'files';
      if (!wantsFiles && !wantsConversation)
        throw badRequest('That rewind did not change what you asked for.');
      // Looked at first, so that a rewind that cannot be done stops nothing.
      const shown = wantsFiles && !isRepeat ? await preview(request) : undefined;
      if (shown?.filesProblem)
        throw badRequest(`The files cannot be put back. ${shown.filesProblem}`);
      if (shown && request.hash !== undefined && request.hash !== shown.hash)
        throw conflict(STALE_PREVIEW);
      if (shown?.stopsWork) await stopWork(session);

      const applyInside = () => {
        // Keeps a queued message from starting a turn while the guest changes files.
        session.isBeingRewound = true;
        return inside.apply({ ...request, id, rewindId, what: 'files' }).finally(() => {
          session.isBeingRewound = false;
          session.changed();
        });
      };
      const files = wantsFiles ? await applyInside() : undefined;
      if (wantsConversation)
        return joined(
          await here.apply(session, rewindId, { ...request, what: 'conversation' }),
          files,
        );
      if (shown?.files[0])
        tellClaude(
          session,
          shown.files.map(({ path }) => path),
        );
      return joined(undefined, files);
    },
  };
}
