import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { DevServer } from '../../contract/previews.ts';
import { api, persistently } from '../api.ts';
import { inert, numberArgument, print, table, wantsJson } from '../io.ts';

const LOOK_EVERY_MS = 100;
const FAILURE_LINES = 20;

const isLive = ({ state }: DevServer) => state === 'starting' || state === 'running';

/** The named server; else the first that is `preferred`, or the first of all. */
async function pick(id: string, name: string | undefined, preferred = isLive): Promise<DevServer> {
  const { servers, problems } = await persistently(() => api.previews.list({ id }));
  const server = name
    ? servers.find((each) => each.name === name)
    : (servers.find(preferred) ?? servers[0]);
  if (server) return server;
  const why = name
    ? `This folder has no dev server named "${name}". \`ropewalk dev ls ${id}\` lists them.`
    : 'This folder has no usable .claude/launch.json, dev script or index.html.';
  throw new Error([why, ...problems].join('\n'));
}

async function withUrl(id: string, server: DevServer) {
  const preview =
    server.state === 'running' && (await api.previews.open({ id, name: server.name }));
  return { ...server, url: preview ? preview.url : null };
}

async function list(id: string): Promise<void> {
  const found = await persistently(() => api.previews.list({ id }));
  const servers = await Promise.all(found.servers.map((server) => withUrl(id, server)));
  const rows = servers.map(({ name, state, port, url, command }) => [
    name,
    state,
    String(port ?? ''),
    url ?? '',
    command.replaceAll('\n', ' '),
  ]);
  const heading = ['NAME', 'STATE', 'PORT', 'PREVIEW', 'COMMAND'];
  const listing = rows.length > 0 ? table([heading, ...rows]) : 'This folder has no dev server.';
  print({ ...found, servers }, [listing, ...found.problems].join('\n'));
}

async function start(id: string, asked: string | undefined, options: { timeout: number }) {
  const { name, command } = await pick(id, asked);
  if (!wantsJson()) print(null, command);
  let server = await api.previews.start({ id, name, command });
  const giveUpAt = Date.now() + options.timeout * 1000;
  while (server.state === 'starting' && Date.now() < giveUpAt) {
    await sleep(LOOK_EVERY_MS);
    server = await pick(id, name);
  }
  if (server.state !== 'running') {
    const { text } = await api.previews.logs({ id, name });
    const why = server.problem ?? `"${name}" is ${isLive(server) ? 'still starting' : 'stopped'}.`;
    throw new Error([...text.trim().split('\n').slice(-FAILURE_LINES), why].join('\n').trim());
  }
  const shown = await withUrl(id, server);
  const state = shown.port === null ? 'Running' : `Running on port ${shown.port}`;
  print(shown, `${state}. Preview: ${shown.url}`);
}

async function stop(id: string, asked: string | undefined): Promise<void> {
  const servers = asked
    ? [await pick(id, asked)]
    : (await api.previews.list({ id })).servers.filter(isLive);
  await Promise.all(servers.map(({ name }) => api.previews.stop({ id, name })));
  const stopped = servers.filter(isLive).map(({ name }) => name);
  print({ stopped }, stopped.length > 0 ? `Stopped ${stopped.join(', ')}` : 'Nothing was running.');
}

async function logs(id: string, asked: string | undefined, { follow }: { follow?: boolean }) {
  if (follow && wantsJson()) throw new Error('--follow prints text, and cannot go with --json.');
  const { name } = await pick(id, asked, ({ startedAt }) => startedAt !== null);
  let part = await api.previews.logs({ id, name });
  if (!follow) return print({ name, text: part.text }, part.text.trimEnd());
  for (;;) {
    process.stdout.write(inert(part.text));
    if (part.ended) return;
    const after = part.position;
    part = await persistently(() => api.previews.logs({ id, name, after, wait: true }));
  }
}

/** The dev servers of a session's folder. */
export function devServerCommands(program: Command): void {
  const dev = program.command('dev').description("Run the dev servers of a session's folder");
  const command = (name: string, description: string) =>
    dev.command(name).description(description).argument('<id>');

  command('ls', 'List them, with their states and commands').action(list);
  command('start', 'Start one, and wait until it listens')
    .argument('[name]', 'by default the first')
    .option('--timeout <seconds>', 'how long to wait', numberArgument, 120)
    .action(start);
  command('stop', 'End one').argument('[name]', 'by default all').action(stop);
  command('logs', 'Print the output of its latest run')
    .argument('[name]', 'by default the first that was started')
    .option('--follow', 'go on until it ends')
    .action(logs);
}
