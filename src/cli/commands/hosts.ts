import type { Command } from 'commander';
import type { HostStatus } from '../../contract/hosts.ts';
import { formatAge } from '../../core/format.ts';
import { removeRelativePathEntries } from '../../node/programs.ts';
import { api, HubError } from '../api.ts';
import { print, table, wantsJson } from '../io.ts';

function describeHosts(hosts: HostStatus[]): string {
  const rows = hosts.map(({ name, state, kind, address, problem, lastSeenAt }) => [
    name,
    state,
    address ?? kind,
    lastSeenAt === null ? '' : formatAge(lastSeenAt, Date.now()),
    problem ?? '',
  ]);
  const hasProblem = hosts.some(({ problem }) => problem);
  return table([['NAME', 'STATE', 'WHERE', ...(hasProblem ? ['SEEN', 'WHY'] : [])], ...rows]);
}

/** On a terminal, ssh itself shows a new machine's fingerprint, and asks. */
async function add(name: string, address: string): Promise<HostStatus> {
  try {
    return await api.hosts.add({ name, address });
  } catch (error) {
    const { NO_EXTRAS, sshTarget, UNKNOWN_KEY } = await import('../../node/ssh-address.ts');
    if (!(error instanceof HubError && error.data === UNKNOWN_KEY && process.stdin.isTTY))
      throw error;
    const { spawnSync } = await import('node:child_process');
    const args = ['-o', 'StrictHostKeyChecking=ask', ...NO_EXTRAS, ...sshTarget(address), 'true'];
    const env = removeRelativePathEntries(process.env);
    spawnSync('ssh', args, { env, stdio: ['inherit', 'ignore', 'inherit'] });
    return api.hosts.add({ name, address });
  }
}

/** The machines that this hub follows. */
export function hostCommands(program: Command): void {
  const host = program.command('host').description('The machines that sessions run on');

  host
    .command('ls', { isDefault: true })
    .description('List them')
    .action(async () => {
      const { hosts } = await api.hub.status();
      print(hosts, () => describeHosts(hosts));
    });

  host
    .command('add')
    .description('Install the host on a machine over ssh, and follow its sessions')
    .argument('<name>')
    .argument('<address>', 'ssh://[user@]machine[:port]; the machine can be an alias of yours')
    .action(async (name: string, address: string) => {
      if (process.stderr.isTTY && !wantsJson())
        process.stderr.write('Connecting. The first time, it can take a few minutes…\n');
      const added = await add(name, address);
      print(added, `${added.name} is connected. Check its login: ropewalk doctor --host ${name}`);
    });

  host
    .command('pair')
    .description('Print the command with which a computer dials in, within five minutes')
    .argument('<name>')
    .action(async (name: string) => {
      const pairing = await api.hosts.pair({ name });
      const caveat = '\nThat address works on this machine alone. See `ropewalk access --help`.';
      print(pairing, `On ${name}, run:\n  ${pairing.command}${pairing.reachable ? '' : caveat}`);
    });

  host
    .command('retry')
    .description('Try to connect now')
    .argument('<name>')
    .action(async (name: string) => {
      const status = await api.hosts.retry({ name });
      print(status, describeHosts([status]));
      if (status.state === 'unreachable') process.exitCode = 1;
    });

  host
    .command('rm')
    .description('Forget a machine. Its turns finish, and its sessions stay on it')
    .argument('<name>')
    .action(async (name: string) => print(await api.hosts.remove({ name }), `Removed ${name}`));
}
