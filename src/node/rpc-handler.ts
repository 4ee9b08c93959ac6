import { RPCSerializer } from '@orpc/client';
import type { Context, Router } from '@orpc/server';
import {
  RPCHandlerCodec,
  StandardHandler,
  type StandardHandlerOptions,
} from '@orpc/server/standard';
import { ERROR_STATUSES } from '../contract/error-statuses.ts';

/** The contract is plain JSON, and oRPC's search for dates and blobs costs more than the rest. */
class PlainJsonSerializer extends RPCSerializer {
  override serializeJson(json: unknown): ReturnType<RPCSerializer['serializeJson']> {
    return { json };
  }
}

/** Serves a router as RPC. `RpcPeer` puts it on a socket, and `serveHttp` on an HTTP server. */
export function rpcHandler<Given extends Context>(
  router: Router<Given>,
  options: StandardHandlerOptions<Given> = {},
): StandardHandler<Given> {
  const serializer = new PlainJsonSerializer();
  const codec = new RPCHandlerCodec(router, { serializer, errorStatuses: ERROR_STATUSES });
  return new StandardHandler(codec, options);
}
