import type { DevServer, DevServers } from '../../contract/previews.ts';
import { conflict, notFound } from '../../node/errors.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Trust } from '../folders/trust.ts';
import type { Supervisor } from '../processes/supervisor.ts';
import type { Companion } from '../sessions/companion.ts';
import { AttachedRun } from './attached-run.ts';
import { CommandRun } from './command-run.ts';
import { describeRecipe } from './describe.ts';
import type { Recipe } from './recipe.ts';
import { type ServerRun, stoppedView } from './server-run.ts';

interface Entry {
  folder: string;
  /** The session that started it, with which it ends. */
  sessionId: string;
  run: ServerRun;
}

const recipesIn = async (folder: string) => (await import('./find-recipes.ts')).findRecipes(folder);

const unknown = (name: string) => notFound(`This folder has no dev server named "${name}".`);

/** Every folder's dev servers, each with its latest run. */
export class DevServerList implements Companion {
  readonly isExpendable = true;
  readonly #changed = new Wakeup();
  readonly #supervisor: Supervisor;
  readonly #trust: Trust;
  #entries: Entry[] = [];

  constructor(supervisor: Supervisor, trust: Trust) {
    this.#trust = trust;
    this.#supervisor = supervisor;
  }

  async list(folder: string): Promise<DevServers> {
    const { recipes, problems } = await recipesIn(folder);
    const runs = this.#entries.flatMap((entry) => (entry.folder === folder ? entry.run : []));
    await Promise.all(runs.map((run) => run.check()));
    const servers = recipes.map((recipe) => {
      const run = this.#find(folder, recipe.name);
      if (run?.isLive) return run.view;
      // The next start runs what the file says now.
      const { kind, source, command, path } = stoppedView(recipe);
      return run ? { ...run.view, kind, source, command, path } : stoppedView(recipe);
    });
    // One that was taken out of its file must still be seen, to be stopped.
    for (const run of runs) if (run.isLive && !servers.includes(run.view)) servers.push(run.view);
    return { folder, servers, problems };
  }

  async *watch(folder: string, signal?: AbortSignal): AsyncGenerator<DevServers> {
    yield* this.#changed.follow(() => this.list(folder), signal);
  }

  run(folder: string, name: string): ServerRun {
    const run = this.#find(folder, name);
    if (!run) throw notFound(`No dev server named "${name}" has been started in this folder.`);
    return run;
  }

  async start(
    session: { id: string; cwd: string },
    name: string,
    seen?: string,
  ): Promise<DevServer> {
    const { id: sessionId, cwd: folder } = session;
    const { recipes, problems } = await recipesIn(folder);
    const { StaticRun } = await import('./static-run.ts');
    const earlier = this.#find(folder, name);
    if (earlier?.isLive) return earlier.view;
    const recipe = recipes.find((each) => each.name === name);
    if (!recipe) throw problems[0] ? conflict(problems[0]) : unknown(name);
    const notify = () => this.#changed.notify();
    if (seen !== undefined && seen !== describeRecipe(recipe)) {
      notify();
      throw conflict(`${recipe.source} has changed. Read the command again before you start it.`);
    }

    const runOf = (each: Recipe): ServerRun => {
      if (each.kind === 'static') return new StaticRun(each, folder, notify);
      if (each.kind === 'url') return new AttachedRun(each, notify);
      return new CommandRun(
        each,
        { sessionId, folder, supervisor: this.#supervisor, trust: this.#trust },
        notify,
      );
    };
    const run = runOf(recipe);
    this.#entries = this.#entries.filter((entry) => entry.run !== earlier);
    this.#entries.push({ folder, sessionId, run });
    notify();
    await run.start();
    return run.view;
  }

  async stop(folder: string, name: string): Promise<void> {
    const run = this.#find(folder, name);
    if (run) return run.end();
    if (!(await recipesIn(folder)).recipes.some((each) => each.name === name)) throw unknown(name);
  }

  async endFor(sessionId: string): Promise<void> {
    const own = this.#entries.filter((entry) => entry.sessionId === sessionId);
    if (own.length === 0) return;
    await Promise.all(own.map(({ run }) => run.end()));
    this.#entries = this.#entries.filter((entry) => !own.includes(entry));
    this.#changed.notify();
  }

  async hasWork(): Promise<boolean> {
    return this.#entries.some(({ run }) => run.isLive && run.view.kind === 'command');
  }

  #find(folder: string, name: string): ServerRun | undefined {
    return this.#entries.find((each) => each.folder === folder && each.run.view.name === name)?.run;
  }
}
