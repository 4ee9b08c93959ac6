import type { Session } from '../../contract/sessions.ts';
import { messageOf } from '../../core/format.ts';
import { narrower } from '../../core/modes.ts';
import { isDiskFull } from '../../node/disk.ts';
import { isUnavailable, unavailable } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { type Delivery, handOver } from '../agents/deliver.ts';
import { ending, type FamilyAtHand, works } from './family-at-hand.ts';
import type { Assignment } from './ledger.ts';
import { deliverable, waitsForHost } from './rules.ts';

const ROW_PATIENCE_MS = 5000;

/** Returns whether any left the mail. */
export async function deliverMail(family: FamilyAtHand): Promise<boolean> {
  const due = deliverable(family.members, family.mail, family.standing);
  const recipients = [...new Set(due.map(({ to }) => to))];
  const gone = await Promise.all(
    recipients.map(async (id) => {
      let count = 0;
      for (const envelope of due.filter(({ to }) => to === id)) {
        if (!(await deliver(family, family.ledger.open(envelope)))) break;
        count++;
      }
      return count;
    }),
  );
  return gone.some((count) => count > 0);
}

async function deliver(family: FamilyAtHand, delivery: Delivery): Promise<boolean> {
  const { to: id, messageId } = delivery;
  const member = family.ledger.get(id);
  const done = () => family.ledger.discard(messageId);
  if (member?.isStopping || (member && waitsForHost(family.hub.sessions, member))) return false;
  if (member && !member.isActive) {
    // What it said while waiting is overtaken by its answer to their reports.
    const since = delivery.from.kind === 'report' ? member.report?.at : member.since;
    family.ledger.change(member, { isActive: true, since });
  }
  try {
    if (member && messageId === id) await create(family, member, delivery);
    else await passOn(family, delivery);
    if (member?.isCapped && family.isThere(id)) {
      // Being stopped has held its queue.
      await (await family.hub.route({ id })).client.messages.sendNow({ id, messageId });
    }
    if (member) family.ledger.change(member, { isCapped: false }, done);
    else done();
  } catch (error) {
    if (isUnavailable(error) || isDiskFull(error) || family.hub.isStopping) {
      family.wasHindered = true;
      return false;
    }
    family.hub.store.db.transaction(() => {
      done();
      if (!member) return logFailure('Delivering a report')(error);
      if (!member.host && messageId !== id) return family.settle(member, member.report);
      const what = member.host ? 'It could not be given a message.' : 'It could not start.';
      family.settle(
        member,
        ending('failed', `${what} ${messageOf(error)}`, family.hub.sessions.get(id)),
      );
    });
  }
  return true;
}

/** A parent counts as waiting until its row shows the report, or it would seem done meanwhile. */
async function passOn(family: FamilyAtHand, delivery: Delivery): Promise<void> {
  const { sessions } = family.hub;
  const before = sessions.get(delivery.to)?.lastActivityAt;
  await handOver(family.hub, delivery);
  await whileRow(
    family,
    delivery.to,
    (row) =>
      row?.state === 'background' && !works(row) && !row.waiting && row.lastActivityAt === before,
  );
}

/** The list follows a host's answer by a moment. */
async function whileRow(
  family: FamilyAtHand,
  id: string,
  isBehind: (row: Session | undefined) => boolean,
): Promise<void> {
  const { sessions } = family.hub;
  const patience = AbortSignal.timeout(ROW_PATIENCE_MS);
  await sessions.changed.until(() => !isBehind(sessions.get(id)), patience);
}

async function create(
  family: FamilyAtHand,
  member: Assignment,
  { text, from }: Delivery,
): Promise<void> {
  const { id, parentId, title, role } = member;
  const plan = family.hub.families.planners[role];
  if (!plan) throw unavailable(`Nothing starts a ${role} yet.`);
  const planned = await plan(member);
  const ceiling = await family.modeOf(parentId);
  const mode = narrower(planned.mode ?? ceiling, ceiling);
  const briefing = planned.briefing && { ...planned.briefing, ceiling };
  const task = { sessionId: id, commandId: id, title, text, from };
  const { host } = await family.hub.createSession({ ...planned, ...task, mode, briefing });
  family.ledger.change(member, { host, ceiling });
  await whileRow(family, id, (row) => !row);
}
