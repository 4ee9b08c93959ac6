import { BlockList, isIP, isIPv4, isIPv6 } from 'node:net';

const familyOf = (address: string) => (isIPv4(address) ? 'ipv4' : 'ipv6');

function ranges(...subnets: string[]): (address: string) => boolean {
  const list = new BlockList();
  for (const [start = '', bits] of subnets.map((subnet) => subnet.split('/'))) {
    list.addSubnet(start, Number(bits), familyOf(start));
  }
  return (address) => list.check(address, familyOf(address));
}

/** False for a name, and for a subnet that is misspelt. */
export function inSubnet(host: string, subnet: string): boolean {
  try {
    return ranges(subnet)(host);
  } catch {
    return false;
  }
}

/** A connection to "no address" arrives on loopback too. */
const inLoopback = ranges('127.0.0.0/8', '0.0.0.0/8', '::/127');
const inGlobalIPv6 = ranges('2000::/3');
/** IANA's special-purpose registries, multicast, and the address of Azure's machine services. */
const inSpecial = ranges(
  '10.0.0.0/8',
  '100.64.0.0/10',
  '168.63.129.16/32',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.88.99.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '224.0.0.0/3',
  '2001::/23',
  '2001:db8::/32',
  '2002::/16',
  '3fff::/20',
);

/** The IPv4 address in the last 32 bits, if the IPv6 address begins with `prefix`. */
function embedded(address: string, prefix: string): string | undefined {
  const groups = address.startsWith(prefix) ? address.slice(prefix.length).split(':') : [];
  if (groups.length !== 2) return undefined;
  const numbers = groups.map((group) => Number.parseInt(group, 16));
  return numbers.flatMap((number) => [number >> 8, number & 255]).join('.');
}

/** A URL's host as sockets take it: no brackets, no final dot, and mapped addresses as IPv4. */
export function hostOf(url: URL): string {
  const host = url.hostname.replace(/^\[|\]$|\.$/g, '');
  return embedded(host, '::ffff:') ?? host;
}

export const bracketed = (host: string) => (isIPv6(host) ? `[${host}]` : host);

/** One spelling for each address. */
export const canonical = (address: string) =>
  hostOf(new URL(`http://${bracketed(address.replace(/%.*/, ''))}`));

/** Takes a canonical name or address. */
export const isLoopback = (host: string) =>
  isIP(host) ? inLoopback(host) : /(^|\.)localhost$/.test(host);

export function isPublic(spelling: string): boolean {
  const written = canonical(spelling);
  // A network without IPv4 reaches all of it through this prefix.
  const address = embedded(written, '64:ff9b::') ?? written;
  if (isIPv6(address) && !inGlobalIPv6(address)) return false;
  return !inLoopback(address) && !inSpecial(address);
}
