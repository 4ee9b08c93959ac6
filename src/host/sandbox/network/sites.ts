import { isIP } from 'node:net';
import type { Reach } from '../../../contract/sandboxes.ts';
import { badRequest } from '../../../node/errors.ts';
import { bracketed, hostOf } from '../../../node/ip-addresses.ts';
import { PRESET_SITES } from './presets.ts';

export interface Target {
  host: string;
  port: number;
}

/** A line of the allow-list. With no port it means 80 and 443. */
export interface Site {
  host: string;
  port?: number;
  /** It means the names below `host`, and not `host` itself. */
  isWildcard: boolean;
}

const WEB_PORTS = [80, 443];
const NAME = /^(?=.{1,253}$)[\w-]{1,63}(\.[\w-]{1,63})*$/;
const SITE = /^(?:https?:\/\/)?(\*\.)?(\[[\da-f:.]+\]|[^\s/\\:@?#*%[\]]+)(?::(\d{1,5}))?\/?$/i;

export function parseSite(text: string): Site | undefined {
  const [, wildcard, spelling, digits] = SITE.exec(bracketed(text.trim())) ?? [];
  if (!spelling || !URL.canParse(`http://${spelling}`)) return undefined;
  const host = hostOf(new URL(`http://${spelling}`));
  const port = digits === undefined ? undefined : Number(digits);
  if (port !== undefined && (port < 1 || port > 65_535)) return undefined;
  if (!isIP(host) && !NAME.test(host)) return undefined;
  if (wildcard && (isIP(host) || !host.includes('.'))) return undefined;
  return { host, port, isWildcard: Boolean(wildcard) };
}

export function formatSite({ host, port, isWildcard }: Site): string {
  return `${isWildcard ? '*.' : ''}${bracketed(host)}${port ? `:${port}` : ''}`;
}

/** What a `CONNECT` asks for. */
export function parseTarget(text: string): Target | undefined {
  const site = parseSite(text);
  return site?.port && !site.isWildcard ? { host: site.host, port: site.port } : undefined;
}

export const targetOf = (url: URL): Target => ({
  host: hostOf(url),
  port: Number(url.port || (url.protocol === 'https:' ? 443 : 80)),
});

export const isSame = (one: Target, other: Target) =>
  one.host === other.host && one.port === other.port;

/** The line that would allow it. */
export const siteFor = ({ host, port }: Target) =>
  formatSite({ host, port: WEB_PORTS.includes(port) ? undefined : port, isWildcard: false });

export function covers(site: Site, { host, port }: Target): boolean {
  if (site.port ? site.port !== port : !WEB_PORTS.includes(port)) return false;
  return site.isWildcard ? host.endsWith(`.${site.host}`) : host === site.host;
}

export function sitesOf({ sites, presets }: Reach): Site[] {
  const lines = [...sites, ...presets.flatMap((preset) => PRESET_SITES[preset])];
  return lines.flatMap((line) => parseSite(line) ?? []);
}

export function checkSites(sites: string[]): string[] {
  const checked = sites.map((text) => {
    const site = parseSite(text);
    if (site) return formatSite(site);
    // What was pasted can hold a password.
    const shown = text.replace(/[^/]*@/, '…@');
    throw badRequest(
      `"${shown}" is not a site. Write example.com, *.example.com or an address, ` +
        'with no path, and with :port if that is not 80 or 443.',
    );
  });
  return [...new Set(checked)];
}
