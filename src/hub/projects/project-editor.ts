import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../contract/limits.ts';
import {
  type Folder,
  type NewProject,
  type Project,
  ProjectName,
  type ProjectSettings,
} from '../../contract/projects.ts';
import type { Choices, Session } from '../../contract/sessions.ts';
import { plural } from '../../core/format.ts';
import { given } from '../../core/json.ts';
import { folderName } from '../../core/project/words.ts';
import { shellWord } from '../../core/shell-word.ts';
import { describeInputIssues } from '../../core/validation-errors.ts';
import { badRequest, conflict, forbidden, nameTaken, notFound } from '../../node/errors.ts';
import { Turns } from '../../node/turns.ts';
import type { Hub } from '../hub.ts';
import { fileSessions } from '../sessions/file-sessions.ts';
import { trustedFolder } from '../sessions/trusted-folder.ts';
import { sessionIdFor } from '../waiting/stand-in.ts';
import { CONVERSATION_PROMPT } from './briefings.ts';

type Wanted = { host?: string | undefined; cwd: string };

const DEFAULTS = {
  instructions: '',
  connectors: [],
  skills: [],
  plugins: [],
  sandbox: true,
  sites: null,
  presets: null,
  setup: '',
  threadsAtOnce: 4,
  spendCapUsd: null,
  threadsPerDay: 200,
} satisfies Partial<ProjectSettings>;

const LISTING_MS = 10_000;

const isSame = (a: Folder, b: Folder) => a.host === b.host && a.cwd === b.cwd;

/** Makes, changes and deletes projects. */
export class ProjectEditor {
  readonly #hub: Hub;
  /** An edit waits for a host, and what it checked before that must still hold after. */
  readonly #edits = new Turns();

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  create({ commandId: id = randomUUID(), host, cwd, mode, trust, ...settings }: NewProject) {
    const hub = this.#hub;
    return this.#edits.take(async () => {
      const known = hub.projects.get(id);
      if (known) return known;
      if (hub.projects.all().length >= LIMITS.projects) {
        throw badRequest(`There can be at most ${LIMITS.projects} projects.`);
      }
      await this.#assertNameFree(settings.name, id);
      const folder = await trustedFolder(hub, { host, cwd }, trust);
      await this.#admit(folder, settings);
      const sessionId = sessionIdFor(`project ${id}`);
      hub.sessions.relate(sessionId, { parentId: null, role: 'project', projectId: id });
      const session = await hub.createSession({
        ...folder,
        commandId: id,
        sessionId,
        title: settings.name,
        mode,
        briefing: { role: 'project', prompt: CONVERSATION_PROMPT },
      });
      const { model, effort } = settings.effort ? session : await this.#defaultsOf(session);
      // Or it would look deleted for a moment.
      const patience = AbortSignal.timeout(LISTING_MS);
      await hub.sessions.changed.until(() => hub.sessions.get(sessionId), patience);
      const made = { id, sessionId, createdAt: Date.now(), paused: false, folders: [] };
      return hub.projects.put({
        ...DEFAULTS,
        model,
        effort,
        ...given(settings),
        ...folder,
        ...made,
      });
    });
  }

  update(ref: string, change: Partial<ProjectSettings>) {
    return this.#edits.take(async () => {
      const project = this.#hub.projects.find(ref);
      const { name = project.name } = change;
      await this.#assertNameFree(name, project.id);
      await this.#admit(project, change);
      const conversation = this.#hub.sessions.get(project.sessionId);
      if (change.name !== undefined && conversation && conversation.title !== name) {
        const { client, input } = await this.#hub.route({ id: project.sessionId });
        await client.sessions.update({ ...input, title: name });
      }
      return this.#hub.projects.change(project.id, given(change));
    });
  }

  /** A project and its conversation have one name. Does nothing for any other session. */
  async renameWithConversation(sessionId: string, title: string, isOwner: boolean): Promise<void> {
    const project = this.#hub.projects.ofConversation(sessionId);
    if (!project) return;
    if (!isOwner) throw forbidden(`Only the owner can rename the project "${project.name}".`);
    const { data: name, error } = ProjectName.safeParse(title);
    if (error) throw badRequest(describeInputIssues(error.issues));
    await this.update(project.id, { name });
  }

  /** Without its conversation, a project would be invisible and still hold its name. */
  assertNotConversation(sessionId: string): void {
    const name = this.#hub.projects.ofConversation(sessionId)?.name;
    if (name === undefined) return;
    throw conflict(
      `This session is the conversation of the project "${name}". To delete the project, run: ropewalk project rm ${shellWord(name)}`,
    );
  }

  /** The user has picked a folder to work in locally. */
  async allow(ref: string, wanted: Wanted, trust: boolean | undefined): Promise<Folder> {
    const folder = await trustedFolder(this.#hub, wanted, trust);
    const others = this.#hub.projects.find(ref).folders.filter((each) => !isSame(each, folder));
    if (others.length >= LIMITS.extraFolders) {
      throw badRequest(`A project can have at most ${LIMITS.extraFolders} local folders.`);
    }
    this.#hub.projects.change(ref, { folders: [folder, ...others] });
    return folder;
  }

  forget(ref: string, folder: Folder): Project {
    const { folders } = this.#hub.projects.find(ref);
    const others = folders.filter((each) => !isSame(each, folder));
    if (others.length < folders.length) return this.#hub.projects.change(ref, { folders: others });
    const names = folders.map(folderName).join(', ') || 'none';
    throw notFound(`${folderName(folder)} is not one of its local folders: ${names}.`);
  }

  /** Its sessions become ordinary ones, in the archive, with all that they hold. */
  remove(ref: string, discard = false): Promise<void> {
    const hub = this.#hub;
    return this.#edits.take(async () => {
      await hub.hosts.untilListed();
      const project = hub.projects.find(ref);
      const busy = hub.threads
        .of(project)
        .filter(({ group, state }) => group === 'working' || state === 'needs-you');
      if (busy[0]) {
        throw conflict(
          `It has ${plural(busy.length, 'thread')} running or queued. Stop them first.`,
        );
      }
      const [notes, files] = [
        hub.memories.get(project.id).entries.length,
        hub.libraries.of(project.id).status.count,
      ];
      if (notes + files > 0 && !discard) {
        const held = `Its memory has ${plural(notes, 'note')} and its Library ${plural(files, 'file')}`;
        throw conflict(`${held}, which would be deleted for good. To go ahead, add --discard.`);
      }
      for (const task of hub.scheduler.tasks.all()) {
        if (task.project === project.id) await hub.scheduler.pause(task.id);
      }
      const sessions = hub.sessions.all().filter(({ projectId }) => projectId === project.id);
      await fileSessions(
        hub,
        sessions.map(({ id }) => id),
        { archived: true },
      );
      hub.store.db.transaction(() => {
        for (const { id, parentId } of sessions) {
          hub.sessions.relate(id, { parentId, role: parentId ? 'child' : null, projectId: null });
        }
        hub.projects.remove(project.id);
      });
    });
  }

  async #assertNameFree(name: string, id: string): Promise<void> {
    const { projects, sessions, hosts } = this.#hub;
    const other = projects.named(name);
    if (!other || other.id === id) return;
    await hosts.untilListed();
    if (sessions.get(other.sessionId)) throw nameTaken('project', other.name);
    // Earlier releases let a project's conversation be deleted alone.
    throw conflict(
      `The project "${other.name}" has that name, but its conversation was deleted. Restore that from the trash, or run: ropewalk project rm ${shellWord(other.name)}`,
    );
  }

  /** Only Claude Code knows the effort of a user who has set one for each model. */
  async #defaultsOf(session: Session): Promise<Choices> {
    const { client, input } = await this.#hub.route({ id: session.id, host: session.host });
    return client.sessions.warm(input).then(
      ({ defaults }) => defaults,
      () => session,
    );
  }

  /** Refuses now what would fail every thread later. */
  async #admit({ host, cwd }: Folder, settings: Partial<ProjectSettings>): Promise<void> {
    const { connectors, skills, plugins, sites } = settings;
    if (![connectors, skills, plugins, sites].some((names) => names?.[0])) return;
    const { client } = await this.#hub.route({ host });
    await client.sandboxes.admit({ cwd, connectors, skills, plugins, sites: sites ?? undefined });
  }
}
