import NodeWebSocket from 'ws';
import { type Connection, type ConnectionState, connect } from '../client/connection.ts';
import { getSessionHeaders, runningHub } from './api.ts';

class CliWebSocket extends NodeWebSocket {
  constructor(url: string, protocols: string[]) {
    super(url, protocols, { headers: getSessionHeaders() });
  }
}

/** For streams. Loaded only by the commands that need one, as it is slow to load. */
export function liveConnection(onState?: (state: ConnectionState) => void): Connection {
  const WebSocket = CliWebSocket as unknown as typeof globalThis.WebSocket;
  return connect({ ...runningHub(), WebSocket, onState });
}
