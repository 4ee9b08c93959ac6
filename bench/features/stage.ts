// A Ropewalk that has been in use for a while: a little, or a lot.
import type { Script } from '../../test/model/server.ts';
import { writeHistory } from '../history/write.ts';
import { repeat } from '../report.ts';
import { type Bench, fillRepository } from '../rig.ts';

export const SIZES = {
  small: { history: 0.005, files: 50, changed: 3, bytes: 1000, things: 3, mods: 1 },
  large: { history: 1, files: 20_000, changed: 2000, bytes: 2_000_000, things: 200, mods: 5 },
};
type Size = (typeof SIZES)['small'];

export const ABOUT_SIZES =
  'Large: 2,000 sessions and one of 52 MB; 20,000 files, 2,000 of them changed; texts of 2 MB; ' +
  'files of 20 MB; 200 of each thing. Small: 10 sessions, 50 files, 1 kB, 3 of each thing.';

const MODS = ['audit-log', 'build-watch', 'production-check', 'secret-mask', 'usage-line'];

export const textOf = (bytes: number) =>
  Array.from({ length: Math.ceil(bytes / 30) }, (_, n) => `const line${n} = "of text";\n`).join('');

export const script: Script = ({ prompt, results }) => {
  const [, bytes, name] = /^Write (\d+) to (\w+)/.exec(prompt) ?? [];
  if (!name) return 'Fine.';
  if (results[0]) return `Wrote${name}`;
  return [{ tool: 'Write', input: { file_path: `../${name}`, content: textOf(Number(bytes)) } }];
};

async function fillProject({ world: { api, project: cwd } }: Bench, { things }: Size) {
  const settings = { name: 'Accounts', cwd, sandbox: false, threadsPerDay: 1000 };
  const { id: project, sessionId } = await api.projects.create(settings);
  // Its threads stay queued. The project group runs real ones.
  await api.projects.pause({ project });
  await repeat(things, async (n) => {
    await api.projects.startThread({ project, title: `Invoice ${n}`, text: 'Check it' });
    await api.library.upload({ project, path: `bills/bill-${n}.txt`, base64: btoa(`Bill ${n}`) });
    // With room for those that are timed.
    if (n < 150) await api.memory.write({ project, text: `Supplier ${n} is paid on Mondays` });
  });
  return { project, projectSession: sessionId };
}

export type Stage = Awaited<ReturnType<typeof setStage>>;

export async function setStage(bench: Bench, size: Size) {
  const { world } = bench;
  const { big } = await writeHistory(world, size.history);
  const text = textOf(size.bytes);
  world.write('a-long-file.ts', `// Opened\n${text}`);
  fillRepository(world, size.files);
  world.write(`${world.env.HOME}/.gitconfig`, '[user]\nname = Bench\nemail = bench@example.com\n');
  await world.startHub();
  const { api, project: cwd } = world;
  await api.history.search({ query: 'anything', wait: true });

  await repeat(size.things, async (n) => {
    await api.briefs.save({ name: `Chore ${n}`, brief: { outcome: `Chore ${n} is done` } });
    // With room for those that are timed.
    if (n < 80) await api.schedules.create({ name: `Task ${n}`, prompt: 'Look', cwd });
  });
  for (const name of MODS.slice(0, size.mods)) {
    const { review } = await api.mods.review({ from: `example:${name}` });
    await api.mods.install({ hash: review.hash });
  }

  async function startSession(title: string) {
    const choices = { mode: 'default', mods: false } as const;
    const { id } = await api.sessions.create({ cwd, text: 'Hello', title, ...choices });
    await api.sessions.wait({ id });
    return id;
  }
  let names = 0;
  return {
    bench,
    world,
    api,
    cwd,
    size,
    text,
    /** A file of ten times the text. */
    attachment: world.write(`${world.env.HOME}/attached.log`, text.repeat(10)),
    /** The longest session of the history. */
    big: big.sessionId,
    marker: big.marker,
    /** A live session in the repository. */
    id: await startSession('At work'),
    ...(await fillProject(bench, size)),
    /** A word that has not been used. */
    fresh: () => `Fresh${names++}x`,
  };
}
