import type { EventEmitter } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { FROM_SESSION_HEADER } from '../../contract/wire.ts';
import type { CallContext, Caller } from '../auth/caller.ts';
import { isFromAfar } from '../auth/origin.ts';
import type { Hub } from '../hub.ts';

export const bearerToken = ({ headers }: IncomingMessage): string | undefined =>
  /^Bearer (.+)/i.exec(headers.authorization ?? '')?.[1];

export const identifyCaller = (hub: Hub, token: string | undefined): Caller | undefined =>
  token ? (hub.credentials.identify(token) ?? hub.devices.identify(token)) : undefined;

export const createCallContext = (caller: Caller, { headers }: IncomingMessage): CallContext => ({
  caller,
  fromSession: headers[FROM_SESSION_HEADER]?.toString(),
});

/**
 * Who the token stands for, if anyone. Until `lasting` closes, the request's socket is cut should
 * that device be revoked, or the address that it came by be given up.
 */
export function admit(
  hub: Hub,
  token: string | undefined,
  request: IncomingMessage,
  lasting: EventEmitter,
): Caller | undefined {
  const caller = identifyCaller(hub, token);
  if (!caller) return undefined;
  const cut = () => request.socket.destroy();
  lasting.once('close', hub.devices.hold(caller, cut));
  if (isFromAfar(request)) lasting.once('close', hub.access.hold(cut));
  return caller;
}
