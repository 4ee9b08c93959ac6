import { THREAD_GROUPS } from '../../contract/choices.ts';
import type { Folder, Project, Tally, Thread } from '../../contract/projects.ts';
import type { Session } from '../../contract/sessions.ts';
import { DAY_MS, formatCost, plural } from '../../core/format.ts';
import { folderName } from '../../core/project/words.ts';
import { conflict, notFound, oneByPrefix } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { Wakeup } from '../../node/wakeup.ts';
import { modeToward } from '../agents/reach.ts';
import type { NewAssignment } from '../families/families.ts';
import type { Assignment } from '../families/ledger.ts';
import type { Hub } from '../hub.ts';
import { allowedFolder } from './local-work.ts';
import { launchOf, placeFor } from './placing.ts';
import { type Kept, keptOf, threadView } from './thread-view.ts';

type NewThread = Pick<NewAssignment, 'id' | 'title' | 'brief' | 'itemId' | 'from'> & {
  project: Project;
  locally?: Folder | undefined;
};

/** A project's threads are its conversation's children. This adds what a project knows of them. */
export class Threads {
  /** A project, or one of its threads, may have changed. */
  readonly changed = new Wakeup();
  readonly #hub: Hub;

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  /** Call before the families start. */
  follow(): void {
    const { families, projects, sessions } = this.#hub;
    families.planners.thread = (member) => this.#plan(member);
    families.limitsOf = (rootId) => {
      const project = projects.ofConversation(rootId);
      if (!project) return undefined;
      const { threadsAtOnce: atOnce, spendCapUsd } = project;
      // What is queued waits for a deleted conversation, which can come back from the trash.
      const paused = project.paused || !sessions.get(rootId);
      return { atOnce, spendCapUsd, paused, countsRoot: true };
    };
    const relay = async (source: Wakeup, also?: () => void) => {
      for (;;) {
        await source.next();
        also?.();
        this.changed.notify();
      }
    };
    const review = () => {
      for (const { sessionId } of projects.all()) void families.review(sessionId);
    };
    Promise.all([relay(projects.changed, review), relay(families.changed)]).catch(
      logFailure('Following projects'),
    );
  }

  /** Newest first. */
  of({ sessionId }: Project): Thread[] {
    const { families, sessions } = this.#hub;
    const awaited = new Set(families.ledger.mail(sessionId).map(({ to }) => to));
    const members = families.ledger.under(sessionId);
    const costs = new Map<string, number>();
    const askers = new Map<string, Session>();
    // Children come after their parents, so each has its whole cost before it is passed up.
    for (const { id, parentId } of members.toReversed()) {
      const cost = families.costOf(id) + (costs.get(id) ?? 0);
      costs.set(id, cost).set(parentId, cost + (costs.get(parentId) ?? 0));
      const session = sessions.get(id);
      const asker = session?.state === 'needs-you' ? session : askers.get(id);
      if (asker) askers.set(parentId, asker);
    }
    return members
      .filter(({ role }) => role === 'thread')
      .map((member) => {
        const { id } = member;
        return threadView(member, sessions.get(id), {
          hasMail: awaited.has(id),
          costUsd: costs.get(id) ?? 0,
          asker: askers.get(id),
        });
      })
      .reverse();
  }

  /** By id, or a unique prefix. */
  find(project: Project, ref: string, isSeen = (_: Thread) => true): Thread {
    const none = `"${project.name}" has no thread "${ref}".`;
    return oneByPrefix(this.of(project).filter(isSeen), ref, { several: 'threads', none });
  }

  tally(project: Project, threads = this.of(project)): Tally {
    const count = (group: string) => threads.filter((thread) => thread.group === group).length;
    const counts = Object.fromEntries(THREAD_GROUPS.map((group) => [group, count(group)]));
    const { spentUsd: costUsd, spendCapUsd, held } = this.#hub.families.standing(project.sessionId);
    const reasons = {
      paused: project.paused && 'The project is paused.',
      'spend-cap': `The project has reached its spend cap of ${formatCost(spendCapUsd ?? 0)}.`,
    };
    return {
      counts: counts as Tally['counts'],
      costUsd,
      startedToday: this.#startedToday(project),
      held: [held && reasons[held], this.#obstacle(project)].filter(Boolean).join(' ') || null,
    };
  }

  /** Stores it, and it runs when a slot is free. The same id again changes nothing. */
  async start({ project, locally, ...wanted }: NewThread): Promise<Thread> {
    const { families, projects } = this.#hub;
    if (!families.ledger.get(wanted.id)) {
      const place = await placeFor(this.#hub, project, locally);
      // After the wait, so that calls which come together are all counted.
      const obstacle = this.#obstacle(projects.find(project.id));
      if (obstacle && !families.ledger.get(wanted.id)) throw conflict(obstacle);
      const data: Kept = { place, isLocal: locally !== undefined };
      families.assign({ ...wanted, parentId: project.sessionId, role: 'thread', data });
    }
    return this.find(project, wanted.id);
  }

  resolve(project: Project, { id, title, group, state }: Thread, isResolved: boolean): Thread {
    const { families, sessions } = this.#hub;
    if (isResolved && (group === 'working' || state === 'needs-you')) {
      throw conflict(`"${title}" has not finished. Stop it first.`);
    }
    const [member, session] = [families.ledger.get(id), sessions.get(id)];
    if (!member) throw notFound(`There is no thread ${id}.`);
    const mark = { workMs: session?.usage.workMs ?? 0, failure: session?.failure ?? null };
    const data: Kept = { ...keptOf(member), resolved: isResolved ? mark : undefined };
    families.ledger.change(member, { data });
    if (!isResolved) sessions.unarchive(id);
    this.changed.notify();
    return this.find(project, id);
  }

  #startedToday({ sessionId }: Project): number {
    const since = Date.now() - DAY_MS;
    const members = this.#hub.families.ledger.under(sessionId);
    return members.filter(({ role, createdAt }) => role === 'thread' && createdAt > since).length;
  }

  /** Why a new thread is refused. */
  #obstacle(project: Project): string | undefined {
    if (!this.#hub.sessions.get(project.sessionId)) {
      return "The project's conversation was deleted. Restore it from the trash to go on.";
    }
    if (this.#startedToday(project) < project.threadsPerDay) return undefined;
    const limit = plural(project.threadsPerDay, 'new thread');
    return `The project has reached its limit of ${limit} in 24 hours, which the user can raise.`;
  }

  /** When its turn has come, so that it starts with what was learnt while it waited. */
  async #plan(member: Assignment) {
    const project = this.#hub.projects.ofConversation(member.parentId);
    if (!project) throw notFound('Its project was deleted.');
    const { place, isLocal } = keptOf(member);
    if (isLocal) allowedFolder(project, folderName(place));
    const launch = launchOf(this.#hub, project, place);
    if (place.host === project.host) return launch;
    return { ...launch, mode: modeToward(await this.#hub.session(project.sessionId), place.host) };
  }
}
