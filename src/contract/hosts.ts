import * as z from 'zod';
import { Done } from './fields.ts';
import { route } from './route.ts';

const HostName = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,62}$/u,
    "A host's name has up to 63 letters, digits, dots, dashes and underscores",
  );

export const HostStatus = z.object({
  name: z.string(),
  /** `retiring`: of another build or environment, and replaced once its turns end. */
  state: z.enum(['connected', 'retiring', 'unreachable']),
  pid: z.number().nullable(),
  kind: z.enum(['local', 'ssh', 'dial-in']),
  /** Of an ssh host. */
  address: z.string().nullable(),
  /** Why it is unreachable. */
  problem: z.string().nullable(),
  /** While it is unreachable: when it was last connected. */
  lastSeenAt: z.number().nullable(),
});
export type HostStatus = z.infer<typeof HostStatus>;

const Named = z.object({ name: HostName });

/** Other machines. `hub.status` and `hub.watch` list them. */
export const hosts = {
  add: route('POST', '/hosts', 'Install the host on a machine over ssh, and connect to it')
    .input(Named.extend({ address: z.string().max(500).describe('ssh://[user@]machine[:port]') }))
    .output(HostStatus),

  pair: route(
    'POST',
    '/hosts/pairings',
    'A code with which one computer dials in, within five minutes',
  )
    .input(Named)
    .output(
      z.object({
        url: z.string(),
        code: z.string(),
        /** To run on that computer. */
        command: z.string(),
        expiresAt: z.number(),
        /** False if `url` works on this machine alone, as no address for others is set. */
        reachable: z.boolean(),
      }),
    ),

  retry: route('POST', '/hosts/{name}/retry', 'Try to connect now').input(Named).output(HostStatus),

  remove: route('DELETE', '/hosts/{name}', 'Forget a machine. Its sessions stay on it')
    .input(Named)
    .output(Done),
};
