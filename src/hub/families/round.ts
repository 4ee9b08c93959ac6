import { randomUUID } from 'node:crypto';
import { errorCode } from '../../node/files.ts';
import { confine } from './ceilings.ts';
import { ending, type FamilyAtHand, works } from './family-at-hand.ts';
import type { Assignment } from './ledger.ts';
import { deliverMail } from './mail.ts';
import { readyToReport } from './rules.ts';

const GO_ON = "The family's spend cap stopped you, and the user has raised it. Go on.";

/**
 * Brings one family up to date. It goes by what is so now, never by events, and commits each step
 * before it acts under an id that hosts take only once. So it can be cut off anywhere and run again.
 */
export async function runRound(family: FamilyAtHand): Promise<void> {
  await family.hub.hosts.untilListed();
  await confine(family);
  const stirring = family.members.filter((member) => mayHaveNews(family, member));
  await Promise.all(stirring.map((member) => family.attempt(member, () => look(family, member))));
  if (family.standing.held === 'spend-cap') {
    const spending = family.members.filter((each) => each.isActive && each.owes && !each.isCapped);
    await Promise.all(spending.map((member) => family.attempt(member, () => cap(family, member))));
  }
  // A start that fails frees its slot, and has a report to make.
  do for (const member of readyToReport(family.members, family.mail)) postReport(family, member);
  while (await deliverMail(family));
}

export function markStopping(family: FamilyAtHand, id: string): void {
  const top = family.ledger.get(id);
  const members = [...(top ? [top] : []), ...family.ledger.under(id)];
  const ids = new Set([id, ...members.map((member) => member.id)]);
  family.hub.store.db.transaction(() => {
    for (const { to, messageId } of family.mail) if (ids.has(to)) family.ledger.discard(messageId);
    for (const member of members) {
      const session = family.hub.sessions.get(member.id);
      const isStopping = member.isActive || (session !== undefined && works(session));
      const owes = member === top && member.owes;
      if (!isStopping && !member.owes) continue;
      const text = session ? 'The user stopped it.' : 'The user cancelled it before it started.';
      const report = ending('stopped', text, session);
      family.ledger.change(member, { owes, isStopping, isCapped: false, told: null, report });
    }
  });
}

/** Of hundreds that have finished, none is looked at. */
function mayHaveNews(
  family: FamilyAtHand,
  { id, isActive, isStopping, report }: Assignment,
): boolean {
  if (isActive || isStopping) return true;
  const session = family.hub.sessions.get(id);
  return (
    session !== undefined && (works(session) || session.lastActivityAt > (report?.at ?? Infinity))
  );
}

/** Learns whether it works, and if not, how that ended. Only its host's own word counts. */
async function look(family: FamilyAtHand, member: Assignment): Promise<void> {
  const { id, isStopping } = member;
  const { sessions, hosts, outbox } = family.hub;
  if (isStopping && sessions.get(id)?.waiting) await outbox.discard(id);
  const session = sessions.get(id);
  const host = member.host ?? session?.host;
  const problem = session?.waiting?.problem;
  if (problem && member.isActive) return family.settle(member, ending('failed', problem, session));
  // Its start was cut off. Unless it was stopped, its brief is still in the mail.
  if (!host) return family.settle(member, member.report);
  if (session?.state === 'unreachable' || session?.waiting) return;
  if (session && works(session) && member.isActive && !isStopping) return;
  try {
    const client = await hosts.get(host).client();
    if (isStopping) await client.kin.halt({ id });
    const rest = await client.kin.rest({ id, release: member.owes, since: member.since });
    if (!rest) return family.ledger.change(member, { isActive: true, isStopping: false, host });
    const { outcome, whereabouts, at, costUsd } = rest;
    const isOldNews = !member.isActive && !isStopping && at <= (member.report?.at ?? 0);
    if (isOldNews) return;
    // The list may not have its last answer yet, and the next start depends on the cost.
    family.ledger.change(member, { costUsd });
    const text = [rest.text, whereabouts].filter(Boolean).join('\n\n');
    family.settle(member, { outcome: isStopping ? 'stopped' : outcome, text, at }, host);
  } catch (error) {
    if (errorCode(error) !== 'NOT_FOUND') throw error;
    family.settle(member, ending('stopped', 'The session was deleted.'));
  }
}

/** It keeps its task, and a message to go on waits with the rest of the mail. */
async function cap(family: FamilyAtHand, member: Assignment): Promise<void> {
  const { id, parentId, hops } = member;
  if (!family.isThere(id)) return;
  const { client } = await family.hub.route({ id });
  const title = family.hub.sessions.get(parentId)?.title ?? '';
  const from = { kind: 'message', sessionId: parentId, title, hops } as const;
  const messageId = randomUUID();
  family.ledger.change(member, { isCapped: true, isStopping: true }, () => {
    family.ledger.post({ messageId, to: id, text: GO_ON, from }, family.rootId);
  });
  await client.kin.halt({ id });
  // Its last answer can be what reached the cap.
  if ((await client.kin.rest({ id, release: false }))?.outcome === 'done') {
    const change = { isCapped: false, isStopping: false };
    family.ledger.change(member, change, () => family.ledger.discard(messageId));
  }
  await look(family, member);
}

function postReport(family: FamilyAtHand, member: Assignment): void {
  const { id, parentId, hops, report } = member;
  const { outcome = 'failed' } = report ?? {};
  const title = family.hub.sessions.get(id)?.title ?? member.title;
  const from = { kind: 'report', sessionId: id, title, outcome, hops: hops + 1 } as const;
  const text = family.ledger.reportText(id) || 'It gave no answer.';
  family.ledger.change(member, { owes: false, told: outcome, since: report?.at }, () => {
    family.ledger.post({ messageId: randomUUID(), to: parentId, text, from }, family.rootId);
  });
}
