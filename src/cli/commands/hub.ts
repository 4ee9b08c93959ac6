import type { Command } from 'commander';
import type { Check } from '../../contract/system.ts';
import { readText } from '../../node/files.ts';
import { paths } from '../../node/paths.ts';
import { api, isNotRunning, runningHub } from '../api.ts';
import { hostOption, isHere, type OnHost } from '../host-option.ts';
import { assertPerson, numberArgument, print, table, wantsJson } from '../io.ts';
import { noSuchCommand } from '../mistakes.ts';

const lifecycle = () => import('../lifecycle.ts');

const RUNS_ON =
  'That link signs you in. Ropewalk runs in the background until `ropewalk shutdown`.';

function printSignInUrl(path = ''): void {
  const { url: origin, token } = runningHub();
  const url = `${origin}/${path}#token=${token}`;
  print({ url }, url);
}

function describeChecks(checks: Check[]): string {
  return table(
    checks.flatMap(({ status, name, detail, fix }) => [
      [status, name, detail],
      ...(fix ? [['', '', `To mend it: ${fix}`]] : []),
    ]),
  );
}

/** The hub itself: starting, stopping, and looking into it. */
export function hubCommands(program: Command): void {
  program
    .command('open', { isDefault: true })
    .description('Start the hub in the background if need be, and open the browser (the default)')
    .option('--no-open', 'only print the sign-in link')
    .allowExcessArguments()
    .action(async ({ open }: { open: boolean }, { args }: Command) => {
      if (args[0]) throw noSuchCommand(program, args[0]);
      assertPerson();
      const { ensureHub, openInBrowser } = await lifecycle();
      await ensureHub();
      printSignInUrl();
      // Not on standard output, where scripts read the link.
      if (process.stderr.isTTY && !wantsJson()) process.stderr.write(`${RUNS_ON}\n`);
      if (open) await openInBrowser();
    });

  program
    .command('serve')
    .description('Run the hub in the foreground')
    .option('--port <n>', 'the port; 0 for any', numberArgument)
    .option('--no-open', 'do not open the browser')
    .action(async ({ port, open }: { port?: number; open: boolean }) => {
      assertPerson();
      const { serveHere, openInBrowser } = await lifecycle();
      await serveHere(port);
      printSignInUrl();
      if (open) await openInBrowser();
    });

  program
    .command('shutdown')
    .description('Stop all work on this machine, and the hub')
    .option('--everywhere', 'also stop the work on ssh hosts')
    .action(async ({ everywhere = false }: { everywhere?: boolean }) => {
      assertPerson();
      const { shutDown, hostsLeftAlone } = await lifecycle();
      const others = await hostsLeftAlone(everywhere);
      const wasRunning = await shutDown(everywhere);
      const rest = others[0] ? ` Work goes on at: ${others.join(', ')}.` : '';
      const words = wasRunning ? `Ropewalk has stopped.${rest}` : 'Ropewalk was not running.';
      print({ wasRunning }, words);
    });

  program
    .command('restart')
    .description('Start the hub again, in the background; turns keep running')
    .action(async () => {
      assertPerson();
      await (await lifecycle()).restart();
      const status = await api.hub.status();
      print(status, `Ropewalk is running at ${status.url}`);
    });

  program
    .command('status')
    .description('Show the hub and its hosts')
    .action(async () => {
      const status = await api.hub.status();
      const hosts = status.hosts.map(({ name, state, pid }) => [
        `Host ${name}`,
        pid === null ? state : `${state}, process ${pid}`,
      ]);
      const hub = `${status.version} at ${status.url}, process ${status.pid}`;
      print(status, table([['Ropewalk', hub], ['State folder', status.home], ...hosts]));
    });

  program
    .command('doctor')
    .description('Say what is missing, and how to mend it')
    .addOption(hostOption())
    .action(async (on: OnHost) => {
      const checks = await api.machine.doctor(on).catch(async (error: unknown) => {
        if (!isNotRunning(error) || !isHere(on.host)) throw error;
        return (await lifecycle()).checksWithoutHub();
      });
      if (isHere(on.host)) checks.push(...(await import('../../storage/checks.ts')).stateChecks());
      print(checks, describeChecks(checks));
      if (checks.some((check) => check.status === 'error')) process.exitCode = 1;
    });

  program
    .command('logs')
    .description("Print the end of the hub's and the host's log")
    .option('-n, --lines <n>', 'how many lines', numberArgument, 200)
    .action((options: { lines: number }) => {
      const all = (readText(paths.log) ?? '').split('\n').filter(Boolean);
      const lines = all.slice(Math.max(0, all.length - options.lines));
      print({ path: paths.log, lines }, lines.join('\n') || 'The log is empty.');
    });

  program
    .command('url')
    .description('Print a link that signs in, and opens a session if one is given')
    .argument('[id]')
    .action(async (id?: string) => {
      assertPerson();
      if (id === undefined) await api.hub.status();
      printSignInUrl(id === undefined ? '' : `s/${(await api.sessions.get({ id })).id}`);
    });

  program
    .command('token')
    .description('Print the bearer token for the HTTP API')
    .action(() => {
      assertPerson();
      const { token } = runningHub();
      print({ token }, token);
    });
}
