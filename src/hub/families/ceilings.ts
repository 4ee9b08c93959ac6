import type { Session } from '../../contract/sessions.ts';
import { narrower } from '../../core/modes.ts';
import type { FamilyAtHand } from './family-at-hand.ts';

/** Keeps each child's mode within its parent's. `changedId` has one that the list may not show. */
export async function confine(family: FamilyAtHand, changedId?: string): Promise<void> {
  const { sessions } = family.hub;
  const modes = new Map<string, Session['mode']>();
  for (const member of changedId ? family.ledger.under(changedId) : family.members) {
    const { id, parentId, ceiling } = member;
    const listed = sessions.get(parentId)?.mode;
    const isCurrent = !changedId && !modes.has(parentId) && listed === ceiling;
    if (!listed || isCurrent || !family.isThere(id)) continue;
    await family.attempt(member, async () => {
      const mode = modes.get(parentId) ?? (await family.modeOf(parentId));
      modes.set(parentId, mode);
      if (mode === ceiling) return;
      const { client, link } = await family.hub.route({ id });
      modes.set(id, narrower(link.vetted(await client.kin.confine({ id, mode })).mode, mode));
      family.ledger.change(member, { ceiling: mode });
    });
  }
}

/** The children of a deleted session could otherwise never be given a wider mode. */
export async function free(family: FamilyAtHand, parentId: string): Promise<void> {
  for (const member of family.ledger.under(parentId)) {
    if (member.parentId !== parentId || !family.isThere(member.id)) continue;
    await family.attempt(member, async () => {
      const { client, input } = await family.hub.route({ id: member.id });
      await client.kin.confine({ ...input, mode: null });
      family.ledger.change(member, { ceiling: null });
    });
  }
}
