import type { IncomingMessage, Server, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { OpenAPIHandlerCodec } from '@orpc/openapi/standard';
import { ORPCError } from '@orpc/server';
import { StandardHandler } from '@orpc/server/standard';
import { ERROR_STATUSES, getErrorStatus, toErrorBody } from '../../contract/error-statuses.ts';
import { DIAL_PATH, HUB_PROOF_PATH, RPC_PATH, SIGN_IN_PATH } from '../../contract/wire.ts';
import { isDiskFull } from '../../node/disk.ts';
import { conflict, nameTheCause } from '../../node/errors.ts';
import { logFailure } from '../../node/log.ts';
import { rpcHandler } from '../../node/rpc-handler.ts';
import type { CallContext } from '../auth/caller.ts';
import { guardCallsFromDevices } from '../auth/device-guard.ts';
import { createProofResponse } from '../auth/hub-proof.ts';
import { foreignReason } from '../auth/origin.ts';
import { guardCallsFromSessions } from '../auth/session-guard.ts';
import { applyTurnRole } from '../auth/turn-role.ts';
import type { Hub } from '../hub.ts';
import { hideMachinesFromDevices } from '../machines/for-devices.ts';
import { hubRouter } from '../router.ts';
import { TRIGGER_PATH, Triggers } from '../schedules/triggers.ts';
import { admit, bearerToken, createCallContext, identifyCaller } from './admit.ts';
import { sendBuilt, sendPage } from './page.ts';
import { serveHttp } from './serve-http.ts';
import { acceptSockets } from './sockets.ts';

const MAX_SIGN_IN_BYTES = 1000;

function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

function refuse(response: ServerResponse, status: number, code: string, message: string): void {
  sendJson(response, status, { code, status, message });
}

/** Trades the code in a request for what `redeem` gives. */
async function trade(
  request: IncomingMessage,
  response: ServerResponse,
  redeem: (code: string) => object | undefined,
): Promise<void> {
  const isSmall = Number(request.headers['content-length']) <= MAX_SIGN_IN_BYTES;
  const body = isSmall ? await json(request).catch(() => undefined) : undefined;
  const code = String((body as { code?: unknown } | undefined)?.code);
  try {
    const granted = redeem(code);
    if (granted) return sendJson(response, 200, granted);
    refuse(response, 401, 'UNAUTHORIZED', 'That code is wrong, used or expired. Make a new one.');
  } catch (error) {
    if (!(error instanceof ORPCError)) throw error;
    refuse(response, getErrorStatus(String(error.code)), String(error.code), error.message);
  }
}

function signIn(hub: Hub, request: IncomingMessage, response: ServerResponse): Promise<void> {
  return trade(request, response, (code) => {
    const isOwner = identifyCaller(hub, bearerToken(request))?.role === 'owner';
    // The device's token would replace the owner's in that browser, and use up the code.
    if (isOwner && hub.devices.isPairingCode(code)) {
      throw conflict('That link pairs a new device. It is still valid, so open it on that device.');
    }
    const token =
      hub.credentials.redeem(code) ?? hub.devices.redeem(code, request.headers['user-agent']);
    return token ? { token } : undefined;
  });
}

/**
 * One router, three ways in: REST, oRPC over HTTP for the CLI, and oRPC over a WebSocket. Returns
 * the function that gives a server these handlers.
 */
export function hubServer(hub: Hub): (server: Server) => void {
  const router = hubRouter(hub);
  const clientInterceptors = [
    nameTheCause,
    applyTurnRole(hub),
    guardCallsFromDevices(hub),
    hideMachinesFromDevices(hub),
    guardCallsFromSessions(hub),
  ];
  const rpc = rpcHandler<CallContext>(router, { clientInterceptors });
  function createRestHandler() {
    const options = { errorStatuses: ERROR_STATUSES, errorResponseBodyEncoder: toErrorBody };
    return new StandardHandler(new OpenAPIHandlerCodec<CallContext>(router, options), {
      clientInterceptors,
    });
  }
  // Built by its first request: a hub that serves only the web client and the CLI never needs it.
  let rest: StandardHandler<CallContext> | undefined;
  const entrances = [
    { prefix: '/api', handler: () => (rest ??= createRestHandler()) },
    { prefix: RPC_PATH, handler: () => rpc },
  ] as const;

  const triggers = new Triggers(hub.scheduler);
  async function trigger(path: string, request: IncomingMessage, response: ServerResponse) {
    try {
      const receipt = await triggers.receive(path, request);
      sendJson(response, receipt.outcome === 'accepted' ? 202 : 200, receipt);
    } catch (error) {
      if (!(error instanceof ORPCError)) throw error;
      refuse(response, getErrorStatus(String(error.code)), String(error.code), error.message);
    }
  }

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeader('x-content-type-options', 'nosniff');
    response.setHeader('referrer-policy', 'no-referrer');
    const foreign = foreignReason(request, hub.access.url);
    if (foreign) return refuse(response, 403, 'FORBIDDEN', foreign);

    const [path = '', query] = request.url?.split('?') ?? [];
    if (path === SIGN_IN_PATH) return signIn(hub, request, response);
    if (path === HUB_PROOF_PATH) {
      response.setHeader('cache-control', 'no-store');
      return sendJson(response, 200, createProofResponse(hub.url, new URLSearchParams(query)));
    }
    if (path === DIAL_PATH) return trade(request, response, (code) => hub.dialIns.redeem(code));
    if (path.startsWith(TRIGGER_PATH)) return trigger(path, request, response);
    if (path === '/api/openapi.json') return sendBuilt('openapi.json', request, response);
    const entrance = entrances.find(({ prefix }) => `${path}/`.startsWith(`${prefix}/`));
    if (!entrance) return sendPage(path, request, response);

    response.setHeader('cache-control', 'no-store');
    const caller = admit(hub, bearerToken(request), request, response);
    if (!caller) {
      return refuse(response, 401, 'UNAUTHORIZED', 'Send the token that `ropewalk token` prints.');
    }
    const context = createCallContext(caller, request);
    const { prefix, handler } = entrance;
    const matched = await serveHttp(handler(), request, response, { prefix, context });
    if (!matched) refuse(response, 404, 'NOT_FOUND', 'No such route. See /api/openapi.json.');
  }

  return (server) => {
    server.on('request', (request, response) => {
      answer(request, response).catch((error: unknown) => {
        logFailure(`${request.method} ${request.url}`)(error);
        // To a trigger or a sign-in, whose sender is not to learn of any folder.
        if (isDiskFull(error) && !response.headersSent) {
          return refuse(response, 507, 'INSUFFICIENT_STORAGE', "The hub's disk is full.");
        }
        response.destroy();
      });
    });
    server.on('upgrade', acceptSockets(hub, rpc));
  };
}
