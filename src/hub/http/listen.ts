import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { errorCode } from '../../node/files.ts';

const DEFAULT_PORT = 7673;

/**
 * Listens on loopback. Unless a port is named, the last one comes first: open pages then find the
 * hub again, and stay signed in.
 */
export async function listen(
  server: Server,
  wanted: number | undefined,
  last: number | undefined,
): Promise<number> {
  const ports = wanted ? [wanted] : [last ?? wanted ?? DEFAULT_PORT, 0];
  for (const port of ports) {
    try {
      await once(server.listen(port, '127.0.0.1'), 'listening');
      return (server.address() as AddressInfo).port;
    } catch (error) {
      if (errorCode(error) !== 'EADDRINUSE') throw error;
    }
  }
  throw new Error(`Port ${wanted} is in use. Pick another with --port, or 0 for any.`);
}
