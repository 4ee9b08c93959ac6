import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { HostRef } from './fields.ts';
import { route } from './route.ts';

const AwakeStatus = z.object({
  /** `starting`: work has only just begun. `unavailable`: the system refused, as `detail` says. */
  state: z.enum(['off', 'idle', 'starting', 'held', 'unavailable']),
  detail: z.string(),
});
export type AwakeStatus = z.infer<typeof AwakeStatus>;

const ServiceStatus = z.object({
  installed: z.boolean(),
  /** The systemd unit, launchd agent or Startup entry. */
  file: z.string(),
  /** The names of the variables that were saved for it. */
  variables: z.array(z.string()),
  /** Why it will not start Ropewalk as it should. */
  problems: z.array(z.string()),
});
export type ServiceStatus = z.infer<typeof ServiceStatus>;

export const computer = {
  awake: route('GET', '/awake', 'Whether the computer is kept awake')
    .input(HostRef)
    .output(AwakeStatus),

  watchAwake: route('GET', '/awake/events', 'The same, at each change')
    .input(HostRef)
    .output(asyncIteratorObject(AwakeStatus)),

  service: route('GET', '/service', 'Whether Ropewalk starts at login')
    .input(HostRef)
    .output(ServiceStatus),

  setService: route('PUT', '/service', 'Start Ropewalk at login, or do not')
    .input(HostRef.extend({ installed: z.boolean() }))
    .output(ServiceStatus),
};
