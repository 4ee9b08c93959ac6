import { ORPCError } from '@orpc/server';
import type { HostStatus } from '../../contract/hosts.ts';
import { messageOf } from '../../core/format.ts';
import { BUILD } from '../../node/build.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { importBundle } from '../../node/paths.ts';
import { sshTarget } from '../../node/ssh-address.ts';
import type { Hub } from '../hub.ts';
import type { HostRecord } from './kinds.ts';
import type { Launcher } from './launcher.ts';
import type * as Ssh from './ssh/ssh-main.ts';

export function sshLauncher({ data }: HostRecord, hub: Hub): Launcher {
  const { address } = data as { address: string };
  return {
    address,
    async open(start, signal) {
      if (!start) return undefined;
      const ssh = await importBundle<typeof Ssh>('ssh');
      return ssh.open({ address, hubId: hub.store.id, build: BUILD }, signal);
    },
  };
}

/** A machine that cannot be connected is not kept. */
export async function addSshHost(hub: Hub, name: string, address: string): Promise<HostStatus> {
  try {
    sshTarget(address);
  } catch (error) {
    throw badRequest(messageOf(error));
  }
  const link = hub.hosts.add({ name, kind: 'ssh', data: { address } });
  const { problem } = await link.retry();
  const isSame = (other: typeof link) => other !== link && other.secret === link.secret;
  const twin = problem === null ? hub.hosts.all().find(isSame) : undefined;
  if (problem === null && !twin) {
    await hub.hosts.untilListed();
    return link.status;
  }
  if (hub.hosts.find(name) === link) await hub.hosts.remove(name, true);
  if (twin) throw conflict(`That machine is the host "${twin.name}" already.`);
  const message = `${address} was not added. ${problem}`;
  throw new ORPCError('BAD_REQUEST', { message, data: link.refusal });
}
