// Names on the wire between clients and the hub.

/** oRPC over HTTP, for the CLI. Scripts use the REST routes under `/api`. */
export const RPC_PATH = '/rpc';
export const SOCKET_PATH = '/ws';
export const SOCKET_PROTOCOL = 'ropewalk';
/** A browser cannot set a header on a WebSocket, so the token travels as a second protocol. */
export const TOKEN_PROTOCOL_PREFIX = 'token.';
/** POST `{code}` here, with no token, for `{token}`. */
export const SIGN_IN_PATH = '/sign-in';
/** GET a `HubProofKey` here, with no token. With `?id=&challenge=`, the response is `{proof}`. */
export const HUB_PROOF_PATH = '/hub-proof';
/** The query parameter with a preview's access key. */
export const PREVIEW_KEY_PARAMETER = 'ropewalk-key';
/** Set by the CLI when it runs inside a session, to that session's id. */
export const FROM_SESSION_HEADER = 'x-ropewalk-from-session';
/** A computer that dials in POSTs `{code}` here for `{name, secret}`, and opens its WebSocket here. */
export const DIAL_PATH = '/dial';

/** The `data` of SERVICE_UNAVAILABLE for another machine that is unreachable. */
export const HOST_AWAY = 'host-away';

export const NEEDS_A_PERSON = 'Only a person can do this. Run it outside of any Ropewalk session.';

/** Only the hub that issued it, on the same port, can derive `key` from `id` again. */
export interface HubProofKey {
  id: string;
  key: string;
}
