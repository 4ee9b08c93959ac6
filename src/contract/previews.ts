import { asyncIteratorObject, oc } from '@orpc/contract';
import * as z from 'zod';
import { Done, Handle, MessageText, QueryFlag, QueryNumber, SessionRef } from './fields.ts';
import { route } from './route.ts';

export const DevServer = z.object({
  name: z.string(),
  /** A command to run, a folder to serve, or a running server to attach to. */
  kind: z.enum(['command', 'static', 'url']),
  /** The file that it comes from. */
  source: z.string(),
  /** What starting it does, with the package scripts that this leads to. */
  command: z.string(),
  state: z.enum(['stopped', 'starting', 'running', 'failed']),
  /** Where it listens on its own machine, while it runs. A static server has no port. */
  port: z.number().nullable(),
  /** The page to open first. */
  path: z.string().startsWith('/'),
  exitCode: z.number().nullable(),
  /** Why it failed. */
  problem: z.string().nullable(),
  /** Tells one run from the next. */
  startedAt: z.number().nullable(),
});
export type DevServer = z.infer<typeof DevServer>;

export const DevServers = z.object({
  folder: z.string(),
  servers: z.array(DevServer),
  /** What is wrong with the files that name them. */
  problems: z.array(z.string()),
});
export type DevServers = z.infer<typeof DevServers>;

const ServerRef = SessionRef.extend({ name: Handle });

const PATH = '/sessions/{id}/dev-servers';

/** The dev servers of a session's folder. Sessions in one folder share them. */
export const previews = {
  list: route('GET', PATH, 'Dev servers, running or not').input(SessionRef).output(DevServers),

  watch: route('GET', `${PATH}/events`, 'Dev servers, as their states change')
    .input(SessionRef)
    .output(asyncIteratorObject(DevServers)),

  start: route('POST', `${PATH}/start`, 'Start a dev server, unless it runs')
    .input(
      ServerRef.extend({
        command: MessageText.optional().describe('Refuse with CONFLICT if it is no longer this'),
      }),
    )
    .output(DevServer),

  stop: route('POST', `${PATH}/stop`, 'End it and all that it started')
    .input(ServerRef)
    .output(Done),

  logs: route('GET', `${PATH}/logs`, "The output of a server's latest run")
    .input(
      ServerRef.extend({
        after: QueryNumber.optional(),
        wait: QueryFlag.optional().describe('Until there is more, or the run is over'),
      }),
    )
    .output(z.object({ text: z.string(), position: z.number(), ended: z.boolean() })),
};

/** The hub's own part. */
export const previewAddress = {
  open: route(
    'POST',
    `${PATH}/preview`,
    "Where a running server can be seen from the hub's machine",
  )
    .input(ServerRef)
    .output(z.object({ url: z.string() })),
};

const TunnelRef = z.object({ tunnelId: z.uuid() });

/** A TCP connection to a dev server, for the hub alone. The caller names a server, never a port. */
export const tunnels = {
  /** One event once it is connected. The connection lasts as long as this stream. */
  open: oc.input(ServerRef.extend(TunnelRef.shape)).output(asyncIteratorObject(Done)),
  /** Waits for bytes, in base64. Null at their end. */
  read: oc.input(TunnelRef).output(z.string().nullable()),
  /** Answers once the server's socket has taken them. */
  write: oc.input(TunnelRef.extend({ data: z.string() })).output(Done),
};
