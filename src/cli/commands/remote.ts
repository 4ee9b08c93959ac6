import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { AccessStatus, Device } from '../../contract/remote.ts';
import { formatAge } from '../../core/format.ts';
import { api } from '../api.ts';
import { describeSessions, shortId } from '../describe.ts';
import { numberArgument, print, table, wantsJson } from '../io.ts';
import { drawCode } from '../qr-code.ts';

interface AccessOptions {
  cert?: string;
  key?: string;
  bind?: string;
  port?: number;
}

const deviceRow = ({ id, role, connected, lastSeenAt, name }: Device) => [
  shortId(id),
  role,
  connected ? 'connected' : `seen ${formatAge(lastSeenAt, Date.now())}`,
  name,
];

function describeAccess({ url, tls, problem, localUrl }: AccessStatus): string {
  if (!url) return `Only this machine can reach Ropewalk, at ${localUrl}.`;
  if (tls) return problem ?? `Ropewalk serves ${url} with ${tls.certFile}.`;
  return `Other devices use ${url}. Your proxy must forward that to ${localUrl}.`;
}

async function setAccess(url: string, { cert, key, ...listener }: AccessOptions) {
  if (url === 'off') return api.access.set({ url: null });
  if (!cert && !key && Object.keys(listener).length === 0) return api.access.set({ url });
  if (!cert || !key) throw new Error('To serve TLS itself, Ropewalk needs both --cert and --key.');
  return api.access.set({
    url,
    tls: { certFile: resolve(cert), keyFile: resolve(key), ...listener },
  });
}

function deviceCommands(device: Command): void {
  device
    .command('ls', { isDefault: true })
    .description('List them')
    .action(async () => {
      const all = await api.devices.list();
      print(all, table(all.map(deviceRow)) || 'No device is paired. `ropewalk pair` pairs one.');
    });
  device
    .command('rename')
    .description('Give it another name')
    .argument('<device>')
    .argument('<name>')
    .action(async (deviceId: string, name: string) =>
      print(await api.devices.rename({ deviceId, name })),
    );
  device
    .command('revoke')
    .description('Cut it off, at once and for good')
    .argument('<device>')
    .action(async (deviceId: string) => {
      const revoked = await api.devices.revoke({ deviceId });
      print(revoked, `Revoked ${revoked.name}.`);
    });
}

function switchCommands(remote: Command): void {
  remote
    .command('ls', { isDefault: true })
    .description('List the sessions that have it on')
    .action(async () => {
      const sessions = (await api.sessions.list({ all: true })).filter(
        (each) => each.remoteControl,
      );
      print(
        sessions,
        sessions[0] ? describeSessions(sessions) : 'No session has Remote Control on.',
      );
    });
  for (const [verb, remoteControl] of Object.entries({ on: true, off: false })) {
    remote
      .command(verb)
      .description(`Switch it ${verb}`)
      .argument('<ids...>')
      .action(async (ids: string[]) => {
        const sessions = await api.sessions.file({ ids, remoteControl });
        print(sessions, `Remote Control is ${verb} for:\n${describeSessions(sessions)}`);
      });
  }
}

/** Reaching Ropewalk from other devices. */
export function remoteCommands(program: Command): void {
  program
    .command('pair')
    .description('Show a QR code that pairs one device')
    .option('--owner', 'give it everything, not only the sessions with Remote Control on')
    .option('--name <name>', 'what to call it')
    .action(async ({ owner, name }: { owner?: boolean; name?: string }) => {
      const pairing = await api.devices.pair({ role: owner ? 'owner' : 'remote', name });
      if (pairing.reachable && !wantsJson()) await drawCode(pairing.url);
      const reach = pairing.reachable
        ? `Or type this code there: ${pairing.code}`
        : 'A phone cannot reach that address. Give Ropewalk one with `ropewalk access` first.';
      print(pairing, `${pairing.url}\nIt works once, for five minutes. ${reach}`);
    });

  program
    .command('access')
    .description('Show or set the https address by which other devices reach Ropewalk')
    .argument('[url]', 'the address, or "off"')
    .option('--cert <file>', 'serve TLS with this certificate, in place of a reverse proxy')
    .option('--key <file>', "the certificate's private key")
    .option('--bind <address>', 'listen only there; by default on every network')
    .option('--port <n>', "listen on this port; by default the address's", numberArgument)
    .action(async (url: string | undefined, options: AccessOptions) => {
      const access = await (url === undefined ? api.access.get() : setAccess(url, options));
      print(access, describeAccess(access));
    });

  deviceCommands(program.command('device').description('Paired devices'));
  switchCommands(
    program.command('remote').description('Switch Remote Control on or off for sessions'),
  );
}
