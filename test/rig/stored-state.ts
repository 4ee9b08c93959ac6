// Format 3 is the state as its release left it when its hub and host were killed, with rows in every
// table. Format 4 is a host's state from the middle of a commit, with its repository and a removed
// worktree. Transcripts are cut to the messages, and keys are made up.
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openPrivately } from '../../src/node/database.ts';
import type { World } from './world.ts';

const MADE_AT = { 3: 1_798_913_430_000, 4: 1_799_419_701_075 };
const LOADED_AT = Date.now();

type Format = keyof typeof MADE_AT;

const pick = (from: object, keys: string) =>
  Object.fromEntries(keys.split(' ').map((key) => [key, from[key]]));

/** As if it had just been stored, under `root`. */
export function storedText(name: string, root: string, format: Format = 3) {
  // Or its trash and its notifications would expire.
  const ageMs = LOADED_AT - MADE_AT[format];
  return readFileSync(join(import.meta.dirname, `../fixtures/format-${format}`, name), 'utf8')
    .replaceAll('/ROOT', root)
    .replaceAll('-ROOT', root.replace(/\W/g, '-'))
    .replace(/(?<![\w.-])1[78]\d{11}\b/g, (time) => String(Number(time) + ageMs))
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) =>
      new Date(Date.parse(time) + ageMs).toISOString(),
    );
}

export function loadStoredDatabase(
  name: 'hub' | 'host',
  path: string,
  root = '/ROOT',
  format: Format = 3,
) {
  const db = openPrivately(path);
  db.exec(storedText(`${name}.sql`, root, format));
  db.close();
}

export function loadStoredState(world: World, format: Format = 3) {
  const folder = join(world.env.ROPEWALK_HOME, 'private');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of format === 3 ? (['hub', 'host'] as const) : (['host'] as const)) {
    loadStoredDatabase(name, join(folder, `${name}.db`), world.root, format);
  }
  for (const line of storedText('files.jsonl', world.root, format).trim().split('\n')) {
    const { path, text, base64, records } = JSON.parse(line);
    const lines = records?.map((record) => `${JSON.stringify(record)}\n`).join('');
    if (path.endsWith('/')) mkdirSync(join(world.root, path), { recursive: true });
    else world.write(join(world.root, path), text ?? lines ?? Buffer.from(base64, 'base64'));
  }
}

/** What the API says of all that is stored. Left out is what depends on the moment of asking. */
export async function describeState({ api }: World) {
  const project = 'Payments';
  // The host still has a file for the hub.
  for await (const { count } of await api.library.watch({ project })) if (count === 3) break;
  const sessions = (await api.sessions.list({ all: true })).sort((a, b) =>
    a.id.localeCompare(b.id),
  );
  const { id } = sessions.find((each) => each.sectionId);
  const far = sessions.find((each) => each.host === 'laptop');
  const cloud = sessions.find((each) => each.sandbox);
  const hidden = sessions.find((each) => each.title.startsWith('Key'));
  const { items } = await api.conversation.page({ id });
  const attachmentId = items.find((item) => item.attachments).attachments[0].id;
  const { files } = await api.library.list({ project });
  return {
    sessions: sessions.map((each) => ({
      ...pick(each, 'id title host cwd mode pinned archived sectionId remoteControl parentId role'),
      ...(each.role === null && pick(each, 'state queued usage')),
    })),
    items,
    queue: await api.messages.queue({ id }),
    attachment: await api.conversation.attachment({ id, attachmentId }),
    sideChats: await api.sideChats.list({ id }),
    rewinds: await api.rewinds.list({ id }),
    family: await api.families.get({ id }),
    hiddenPrompt: (await api.conversation.page({ id: hidden.id })).items[0],
    outbox: await api.messages.queue({ id: far.id }),
    lentFolders: (await api.sandboxes.get({ id: cloud.id })).folders,
    settings: pick(await api.hub.settings(), 'idleTimeoutSeconds keepAwake'),
    sections: await api.sections.list(),
    layouts: [await api.layouts.list(), await api.layouts.last()],
    brief: await api.briefs.get({ name: 'Tidy' }),
    devices: await api.devices.list(),
    access: (await api.access.get()).url,
    telegram: (await api.telegram.status()).chat,
    schedule: pick(await api.schedules.get({ schedule: 'Nightly' }), 'prompt when cwd nextRunAt'),
    runs: (await api.schedules.runs({ schedule: 'Nightly' })).map((run) =>
      pick(run, 'id at cause status sessionId'),
    ),
    project: pick(await api.projects.get({ project }), 'id name instructions cwd sessionId'),
    memory: await api.memory.get({ project }),
    library: files.map(({ path, bytes }) => `${path} ${bytes}`).sort(),
    libraryFile: (await api.library.read({ project, path: 'terms.txt' })).base64,
    mods: await api.mods.list({}).then(({ on, mods }) => [on, mods.map(({ name }) => name)]),
    trash: await api.trash.list({}),
  };
}
