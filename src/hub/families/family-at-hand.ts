import type { Report } from '../../contract/families.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Session } from '../../contract/sessions.ts';
import { cut } from '../../core/format.ts';
import { isInProgress } from '../../core/session-state.ts';
import { isDiskFull } from '../../node/disk.ts';
import { isUnavailable } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import type { Hub } from '../hub.ts';
import { ownState } from '../sessions/waiting-parent.ts';
import type { Assignment, Envelope, Ledger } from './ledger.ts';

/** Never before the session's last activity, which is by another machine's clock. */
export const ending = (outcome: Report['outcome'], text: string, session?: Session): Report => ({
  outcome,
  text: cut(text, LIMITS.reportCharacters),
  at: Math.max(Date.now(), session?.lastActivityAt ?? 0),
});

export const works = (session: Session) => isInProgress(ownState(session));

/** One family, for the length of a round. */
export class FamilyAtHand {
  /** A host was there but could not act, so no change of the list may follow. */
  wasHindered = false;
  readonly hub: Hub;
  readonly ledger: Ledger;
  readonly rootId: string;

  constructor(hub: Hub, rootId: string) {
    this.hub = hub;
    this.ledger = hub.families.ledger;
    this.rootId = rootId;
  }

  get members(): Assignment[] {
    return this.ledger.under(this.rootId);
  }

  get mail(): Envelope[] {
    return this.ledger.mail(this.rootId);
  }

  get standing() {
    return this.hub.families.standing(this.rootId);
  }

  isThere(id: string): boolean {
    const session = this.hub.sessions.get(id);
    return session !== undefined && session.state !== 'unreachable' && !session.waiting?.isAll;
  }

  /** As its host has it, or as it last was if that is away. */
  async modeOf(id: string): Promise<Session['mode']> {
    if (!this.isThere(id)) return (await this.hub.session(id)).mode;
    const { client, link } = await this.hub.route({ id });
    return link.vetted(await client.sessions.get({ id })).mode;
  }

  /** One member's trouble holds up no other. */
  async attempt({ title }: Assignment, step: () => Promise<void>): Promise<void> {
    await step().catch((error: unknown) => {
      if (isUnavailable(error) || isDiskFull(error)) this.wasHindered = true;
      else logFailure(`Looking after "${title}"`)(error);
    });
  }

  settle(member: Assignment, report: Report | null, host = member.host): void {
    // A parent that was told of a failure hears when the user has put it right.
    const isMended = report?.outcome === 'done' && member.told !== null && member.told !== 'done';
    this.ledger.change(member, {
      host,
      report: report && { ...report, text: cut(report.text, LIMITS.reportCharacters) },
      isActive: false,
      isStopping: false,
      owes: member.owes || isMended,
      since: member.owes ? member.since : report?.at,
      costUsd: this.hub.families.costOf(member.id),
    });
  }
}
