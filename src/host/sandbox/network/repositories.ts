// Inside, git speaks plain HTTP to these sites, so that the filter can add a key and then encrypt.
import type { IncomingHttpHeaders } from 'node:http';
import type { Source } from '../../../contract/sandboxes.ts';
import type { Database } from '../../../node/database.ts';
import { hostOf, isLoopback } from '../../../node/ip-addresses.ts';
import { git } from '../../git/run.ts';
import { type Departure, headersWhere } from './forward.ts';
import { storedKey, storedKeys } from './keys.ts';
import { basic } from './upstream-proxy.ts';

/** The outside's loopback. Inside, `localhost` is the sandbox's own. */
export const OUTSIDE_HOST = 'host.sandbox.internal';

export interface Repository {
  /** Its web address. */
  url: URL;
  /** `source`: it was cloned. `remote`: the copied folder's. `key`: all below a key's path. */
  role: 'source' | 'remote' | 'key';
}

/** An ssh address stands for the same repository over HTTPS. */
export function webAddressOf(address: string): URL | undefined {
  const web = address
    .replace(/^ssh:\/\/(?:[^@/]*@)?([^:/]+)(?::\d+)?\//i, 'https://$1/')
    .replace(/^(?:[^@/:]+@)?([^:/@]{2,}):(?!\/\/)\/?/, 'https://$1/');
  return /^https?:\/\//i.test(web) && URL.canParse(web) ? new URL(web) : undefined;
}

/** Read outside, from the user's own folder: what the sandbox calls its remotes counts for nothing. */
export async function remotesOf(cwd: string): Promise<string[]> {
  const lines = await git(['remote', '--verbose'], { cwd }).catch(() => '');
  return [...new Set(lines.match(/(?<=\t)\S+/g))];
}

export function repositoriesOf(db: Database, source: Source, remotes: string[]): Repository[] {
  const withRole = (role: Repository['role'], addresses: string[]) =>
    addresses.flatMap((address) => webAddressOf(address) ?? []).map((url) => ({ url, role }));
  const keyPaths = storedKeys(db).filter((name) => name.includes('/'));
  return [
    ...withRole('source', source.kind === 'git' ? [source.url] : []),
    ...withRole('remote', remotes),
    ...withRole(
      'key',
      keyPaths.map((name) => `https://${name}`),
    ),
  ];
}

export function originInside(url: URL): string {
  const host = isLoopback(hostOf(url)) ? OUTSIDE_HOST : url.hostname;
  return new URL(`http://${host}:${url.port}`).origin;
}

export function gitConfig(repositories: Repository[], proxyUrl: string): string {
  const sections = repositories.map(({ url }) => {
    const spellings = [`${url.origin}/`];
    if (!url.port) spellings.push(`git@${url.host}:`, `ssh://git@${url.host}/`);
    const lines = spellings.map((spelling) => `\tinsteadOf = ${JSON.stringify(spelling)}\n`);
    return `[url ${JSON.stringify(`${originInside(url)}/`)}]\n${lines.join('')}`;
  });
  // For the guest's own git, whose environment is older than the proxy.
  return [`[http]\n\tproxy = ${JSON.stringify(proxyUrl)}\n`, ...new Set(sections)].join('');
}

export interface GitRequest {
  /** The repository's, with no `.git`. */
  path: string;
  onlyReads: boolean;
}

const plainPath = (path: string) => path.replace(/(\.git)?\/*$/, '');
const SERVICES = [
  /^GET (\S*)\/info\/refs\?service=git-(upload|receive)-pack$/,
  /^POST (\S*)\/git-(upload|receive)-pack$/,
  /^POST (\S*)\/info\/lfs\/(?:objects\/batch|locks\/verify)$/,
];
/** Nothing that a server could read as a step out of the path. */
const PLAIN_PATH = /^(\/(?!\.+(\/|$))([\w.~+@-]|%20)+)*$/;

export function gitRequest(method: string | undefined, url: URL): GitRequest | undefined {
  const line = `${method} ${url.pathname}${url.search}`;
  const [, path, service] = SERVICES.map((form) => form.exec(line)).find(Boolean) ?? [];
  if (path === undefined || !PLAIN_PATH.test(path)) return undefined;
  return { path: plainPath(path), onlyReads: service === 'upload' };
}

export function holds({ url, role }: Repository, { path }: GitRequest): boolean {
  const own = plainPath(url.pathname);
  return path === own || (role === 'key' && path.startsWith(`${own}/`));
}

/** `name:password` from the stored key whose name fits best. It never crosses a network in clear. */
export function gitLogin(db: Database, site: URL, { path }: GitRequest): string | undefined {
  if (site.protocol === 'http:' && !isLoopback(hostOf(site))) return undefined;
  const name = storedKeys(db).findLast((each) => `${site.host}${path}/`.startsWith(`${each}/`));
  const secret = name && storedKey(db, name);
  if (!secret) return undefined;
  const user = site.host === 'bitbucket.org' ? 'x-token-auth' : 'x-access-token';
  return secret.includes(':') ? secret : `${user}:${secret}`;
}

/** Others can make a server take the request for another one. */
const GIT_HEADER =
  /^(accept|user-agent|git-protocol|content-(type|length|encoding)|transfer-encoding)$/;

export function signedIn(
  headers: IncomingHttpHeaders,
  site: URL,
  login: string | undefined,
): Partial<Departure> {
  const advice = `The user can store one with \`ropewalk sandbox key set ${site.host}\`.`;
  if (!login) return { unauthorized: `${site.host} wants a key for this repository. ${advice}` };
  const authorization = basic(login);
  return {
    headers: { ...headersWhere(headers, (name) => GIT_HEADER.test(name)), authorization },
    secrets: [authorization.replace('Basic ', ''), login.replace(/^[^:]*:(?=.)/, '')],
    unauthorized: `${site.host} did not accept the stored key. ${advice}`,
  };
}
