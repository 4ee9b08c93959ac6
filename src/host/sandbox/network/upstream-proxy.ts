// The user's own proxy, through which the filter leaves in its turn.
import { unescape as decodePercents } from 'node:querystring';
import { inSubnet, isLoopback } from '../../../node/ip-addresses.ts';
import { parseSite, type Target } from './sites.ts';
import type { Variables } from './user-variables.ts';

function isExempt({ host, port }: Target, entry: string): boolean {
  if (entry === '*') return true;
  if (/\/\d+$/.test(entry)) return inSubnet(host, entry);
  const site = parseSite(entry.replace(/^\*?\./, ''));
  if (!site || (site.port && site.port !== port)) return false;
  return host === site.host || host.endsWith(`.${site.host}`);
}

export function proxyFor(target: Target, isPlain: boolean, variables: Variables): URL | undefined {
  const read = (name: string) => variables[name] || variables[name.toUpperCase()];
  const address = isPlain ? read('http_proxy') : read('https_proxy') || read('http_proxy');
  const exemptions = read('no_proxy')?.split(/[\s,]+/) ?? [];
  if (!address || isLoopback(target.host)) return undefined;
  if (exemptions.some((entry) => isExempt(target, entry))) return undefined;
  const url = address.includes('://') ? address : `http://${address}`;
  if (/^https?:/i.test(url) && URL.canParse(url)) return new URL(url);
  throw new Error('The proxy in HTTPS_PROXY or HTTP_PROXY is not an http:// or https:// address.');
}

export const basic = (pair: string) => `Basic ${Buffer.from(pair).toString('base64')}`;

/** The header's value for the name and password in an address. */
export function credentialIn({ username, password }: URL): string | undefined {
  return username || password ? basic(decodePercents(`${username}:${password}`)) : undefined;
}

export function proxyHeaders(proxy: URL | undefined): Record<string, string> {
  const credential = proxy && credentialIn(proxy);
  return credential ? { 'proxy-authorization': credential } : {};
}
