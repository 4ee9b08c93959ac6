// What a sandbox may reach. Nothing here looks a name up or connects.
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import type { Reach, Source } from '../../../contract/sandboxes.ts';
import type { Database } from '../../../node/database.ts';
import { isLoopback } from '../../../node/ip-addresses.ts';
import type { Destination } from './dialer.ts';
import { type Departure, endToEnd } from './forward.ts';
import { ANTHROPIC_API, modelAccess } from './keys.ts';
import { NOT_LISTED, Refused } from './refusal.ts';
import {
  gitLogin,
  gitRequest,
  holds,
  OUTSIDE_HOST,
  originInside,
  type Repository,
  repositoriesOf,
  signedIn,
} from './repositories.ts';
import { covers, isSame, type Site, sitesOf, type Target, targetOf } from './sites.ts';
import { userVariables } from './user-variables.ts';

export interface PolicyOptions {
  db: Database;
  reach(): Reach;
  source: Source;
}

const MODEL_SITE =
  "It is the model's site. Allowing it would let the sandbox send data to any account there.";

const kindOf = (url: URL) => (url.protocol === 'https:' ? 'tls' : 'plain');

export class Policy {
  /** Those of the folder that was copied. */
  remotes: string[] = [];
  readonly #options: PolicyOptions;
  #parsed = { text: '', sites: [] as Site[] };

  constructor(options: PolicyOptions) {
    this.#options = options;
  }

  get repositories(): Repository[] {
    return repositoriesOf(this.#options.db, this.#options.source, this.remotes);
  }

  get #sites(): Site[] {
    const { sites, presets } = this.#options.reach();
    const text = JSON.stringify([sites, presets]);
    if (text !== this.#parsed.text) this.#parsed = { text, sites: sitesOf({ sites, presets }) };
    return this.#parsed.sites;
  }

  #isModel(target: Target): boolean {
    if (isSame(targetOf(new URL(ANTHROPIC_API)), target)) return true;
    const access = modelAccess(this.#options.db, userVariables());
    return typeof access !== 'string' && isSame(targetOf(access.url), target);
  }

  /** No wildcard opens the model's site, where a key of the sandbox's own would be honoured. */
  #allows(target: Target): boolean {
    const lines = this.#sites.filter((site) => covers(site, target));
    return lines.some((site) => !site.isWildcard || !this.#isModel(target));
  }

  /** What the sandbox means by a name. */
  #meaning({ host, port }: Target): Target {
    if (host !== OUTSIDE_HOST) return { host, port };
    const named = this.#sites.find(
      (site) => isLoopback(site.host) && covers(site, { host: site.host, port }),
    );
    return { host: named?.host ?? 'localhost', port };
  }

  #namesAddress({ host, port }: Target, address: string): boolean {
    return isLoopback(host) ? isLoopback(address) : this.#allows({ host: address, port });
  }

  /** Throws unless it is on the list. */
  listed(asked: Target, kind: Destination['kind']): Destination {
    const target = this.#meaning(asked);
    if (!this.#allows(target)) {
      throw new Refused(target, this.#isModel(target) ? MODEL_SITE : NOT_LISTED);
    }
    return {
      ...target,
      kind,
      ground: 'listed',
      isAllowed: () => this.#allows(target),
      isNamed: (address) => this.#namesAddress(target, address),
    };
  }

  /** The user named its host and port. A certificate vouches for a name, wherever that leads. */
  #ownSite(url: URL, isAllowed: () => boolean): Destination {
    const target = targetOf(url);
    const kind = kindOf(url);
    const isVouched = kind === 'tls' || isIP(target.host) !== 0;
    return {
      ...target,
      kind,
      ground: 'repository',
      isAllowed,
      isNamed: (address) => isVouched || this.#namesAddress(target, address),
    };
  }

  /** Where a plain request goes, unless it is the model's. Throws if nowhere. */
  route(incoming: IncomingMessage, asked: URL): Departure {
    const headers = endToEnd(incoming.headers);
    const onSite = this.repositories.filter(({ url }) => originInside(url) === asked.origin);
    const git = gitRequest(incoming.method, asked);
    const repository = git && onSite.find((each) => holds(each, git));
    const site = (repository ?? onSite[0])?.url;
    if (!site) {
      return { destination: this.listed(targetOf(asked), kindOf(asked)), url: asked, headers };
    }

    const url = new URL(`${site.origin}${asked.pathname}${asked.search}`);
    const target = targetOf(url);
    const departure = { url, headers, insideOrigin: asked.origin };
    if (!repository) return { ...departure, destination: this.listed(target, kindOf(url)) };

    const isSourceRead = repository.role === 'source' && git.onlyReads;
    if (!isSourceRead && !this.#allows(target)) {
      const reason = 'Its repository can be fetched. Anything more needs the site to be allowed.';
      throw new Refused(target, repository.role === 'source' ? reason : NOT_LISTED);
    }
    const destination = isSourceRead
      ? this.#ownSite(url, () => true)
      : this.listed(target, kindOf(url));
    const login = gitLogin(this.#options.db, site, git);
    return { ...departure, destination, ...signedIn(headers, site, login) };
  }
}
