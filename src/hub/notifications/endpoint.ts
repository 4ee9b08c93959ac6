// A device chooses its endpoint, so the hub must not be led into its own network by one.
import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { isPublic } from '../../node/ip-addresses.ts';

/** A service that whoever runs the hub has named may be anywhere. */
export const isNamedService = ({ origin }: URL): boolean =>
  (process.env.ROPEWALK_PUSH_SERVICES ?? '')
    .split(',')
    .some((named) => URL.canParse(named) && new URL(named).origin === origin);

export function endpointProblem(endpoint: string): string | undefined {
  if (!URL.canParse(endpoint)) return 'A push endpoint must be a URL.';
  const url = new URL(endpoint);
  if (isNamedService(url)) return undefined;
  if (url.protocol !== 'https:') return 'A push endpoint must start with https://.';
  // An address is not looked up, so `publicLookup` would never see it.
  const isAddress = url.hostname.startsWith('[') || isIP(url.hostname) !== 0;
  return isAddress ? 'A push endpoint must have a host name, not an IP address.' : undefined;
}

export class PrivateAddressError extends Error {}

/** Judges the very addresses that are connected to, so a name cannot change its answer between. */
export const publicLookup: LookupFunction = (hostname, options, callback) => {
  lookup(hostname, { ...options, all: true }, (error, found) => {
    if (error) return callback(error, '');
    const allowed = found.filter(({ address }) => isPublic(address));
    const [first] = allowed;
    if (!first) return callback(new PrivateAddressError(`${hostname} is a private address.`), '');
    return options.all ? callback(null, allowed) : callback(null, first.address, first.family);
  });
};
