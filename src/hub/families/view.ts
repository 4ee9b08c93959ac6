import { setTimeout as sleep } from 'node:timers/promises';
import type { Role } from '../../contract/choices.ts';
import type { Child, Family, FamilyUpdate } from '../../contract/families.ts';
import type { Session } from '../../contract/sessions.ts';
import { getChildOutcome } from '../../core/family.ts';
import { canSee } from '../auth/caller.ts';
import type { Hub } from '../hub.ts';
import type { Assignment } from './ledger.ts';
import { openIds, waitsForHost } from './rules.ts';

const PAUSE_MS = 100;

const WHY_QUEUED = {
  paused: 'Paused',
  'spend-cap': 'Waiting for a higher spend cap',
  full: 'Waiting for a free slot',
};

export const whyQueued = ({ families }: Hub, rootId: string) =>
  WHY_QUEUED[families.standing(rootId).held ?? 'full'];

function placeOf({ sandbox, cwd, project, host, label, branch }: Session): Child['place'] {
  const kind = sandbox ? 'sandbox' : cwd === project ? 'folder' : 'worktree';
  return { kind, host, label, branch };
}

/** The children under a session, at any depth, oldest first. */
export function childrenOf(hub: Hub, id: string): Child[] {
  const { families, sessions } = hub;
  const { ledger } = families;
  const rootId = ledger.rootOf(id);
  const mail = ledger.mail(rootId);
  const open = openIds(ledger.under(rootId), mail);
  const awaited = new Set(mail.map(({ to }) => to));
  const why = whyQueued(hub, rootId);

  function stateOf(member: Assignment, session?: Session): Pick<Child, 'state' | 'detail'> {
    if (awaited.has(member.id) && !member.isActive) {
      const detail = waitsForHost(sessions, member) ? 'Waiting for its machine' : why;
      return { state: 'queued', detail };
    }
    if (session) return { state: session.state, detail: session.failure ?? session.activity };
    return member.isActive
      ? { state: 'working', detail: 'Starting' }
      : { state: 'gone', detail: null };
  }

  return ledger.under(id).map((member) => {
    const { id, parentId, itemId, report } = member;
    const session = sessions.get(id);
    return {
      id,
      parentId,
      itemId,
      report,
      ...stateOf(member, session),
      outcome: getChildOutcome(session, report),
      title: session?.title ?? member.title,
      isOpen: member.isActive || open.has(id),
      place: session ? placeOf(session) : null,
      plan: session?.plan ?? [],
      costUsd: families.costOf(id),
    };
  });
}

export function familyOf(hub: Hub, id: string, role: Role): Family {
  const { families, sessions } = hub;
  const isShown = (child: Child) =>
    role === 'owner' || canSee(role, sessions.get(child.id) ?? sessions.get(child.parentId));
  const children = childrenOf(hub, id).filter(isShown);
  return {
    ...families.standing(families.ledger.rootOf(id)),
    children,
    suggestions: hub.suggestions.of(id),
    costUsd: children.reduce((sum, { costUsd }) => sum + costUsd, families.costOf(id)),
  };
}

export async function* watchFamily(
  hub: Hub,
  id: string,
  role: Role,
  signal: AbortSignal | undefined,
): AsyncGenerator<FamilyUpdate> {
  let told: { rest: string; children: Map<string, string> } | undefined;
  for await (const family of hub.families.changed.follow(() => familyOf(hub, id, role), signal)) {
    const rest = JSON.stringify({ ...family, children: [] });
    const now = new Map(family.children.map((child) => [child.id, JSON.stringify(child)]));
    const children = family.children.filter(({ id }) => now.get(id) !== told?.children.get(id));
    const removed = [...(told?.children.keys() ?? [])].filter((each) => !now.has(each));
    if (rest !== told?.rest || children.length + removed.length > 0) {
      yield { ...family, children, removed, reset: !told };
    }
    told = { rest, children: now };
    await sleep(PAUSE_MS);
  }
}
