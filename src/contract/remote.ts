import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { ROLES } from './choices.ts';
import { Done, Handle } from './fields.ts';
import { route } from './route.ts';

const Role = z.enum(ROLES).describe('`remote` reaches only sessions with Remote Control on');

const DeviceName = z
  .string()
  .trim()
  .min(1, 'A device needs a name')
  .max(80, "A device's name can have at most 80 characters");

const Device = z.object({
  id: z.string(),
  name: z.string(),
  role: Role,
  pairedAt: z.number(),
  lastSeenAt: z.number(),
  /** It has a connection open now. */
  connected: z.boolean(),
});
export type Device = z.infer<typeof Device>;

const DeviceRef = z.object({ deviceId: Handle.min(1).describe('Its id, or a unique prefix') });

const Pairing = z.object({
  /** For a QR code. */
  url: z.string(),
  /** For typing, where the link cannot be opened. */
  code: z.string(),
  expiresAt: z.number(),
  /** The device that uses the code gets this id. */
  deviceId: z.string(),
  /** False if the link works on this machine alone, as no address for others is set. */
  reachable: z.boolean(),
});
export type Pairing = z.infer<typeof Pairing>;

export const devices = {
  me: route('GET', '/me', 'Who the caller is').output(
    z.object({ role: Role, deviceId: z.string().nullable() }),
  ),

  pair: route('POST', '/pairings', 'A code that pairs one device, within five minutes')
    .input(z.object({ role: Role.optional(), name: DeviceName.optional() }).default({}))
    .output(Pairing),

  cancelPairing: route('DELETE', '/pairings/{deviceId}', 'Make an unused code void')
    .input(DeviceRef)
    .output(Done),

  list: route('GET', '/devices', 'Paired devices').output(z.array(Device)),

  watch: route('GET', '/devices/events', 'Paired devices, at each change').output(
    asyncIteratorObject(z.array(Device)),
  ),

  rename: route('PATCH', '/devices/{deviceId}', 'Rename a device')
    .input(DeviceRef.extend({ name: DeviceName }))
    .output(Device),

  revoke: route('DELETE', '/devices/{deviceId}', 'Revoke a device, and cut its connections')
    .input(DeviceRef)
    .output(Device),
};

const Access = z.object({
  url: z.string().max(500).nullable().describe('The https address that other devices use'),
  tls: z
    .object({
      certFile: Handle.min(1),
      keyFile: Handle.min(1),
      bind: Handle.min(1).optional().describe('The address to listen on; by default all'),
      port: z.int().min(1).max(65_535).optional().describe('By default that of `url`'),
    })
    .nullable()
    .default(null)
    .describe('Serve TLS from Ropewalk itself. Without it, a reverse proxy does'),
});
export type Access = z.infer<typeof Access>;

const AccessStatus = Access.extend({
  /** Why Ropewalk's own TLS is not being served, or not with the latest certificate. */
  problem: z.string().nullable(),
  /** What a reverse proxy forwards to. */
  localUrl: z.string(),
});
export type AccessStatus = z.infer<typeof AccessStatus>;

/** How devices other than this machine reach the hub. */
export const access = {
  get: route('GET', '/access', 'The address for other devices').output(AccessStatus),

  set: route('PUT', '/access', 'Set that address; a null `url` closes it')
    .input(Access)
    .output(AccessStatus),
};
