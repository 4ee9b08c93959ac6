import type { Database } from '../../../node/database.ts';
import { badRequest } from '../../../node/errors.ts';
import { BOTH_CREDENTIALS, CHOOSE_CREDENTIAL, getCredential } from '../../claude/account.ts';
import { formatSite, parseSite } from './sites.ts';
import { userVariables, type Variables } from './user-variables.ts';

const MODEL = 'model';
export const ANTHROPIC_API = 'https://api.anthropic.com';
const SETUP_TOKEN_PREFIX = 'sk-ant-oat';
const CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: 'Amazon Bedrock',
  CLAUDE_CODE_USE_VERTEX: 'Google Vertex AI',
  CLAUDE_CODE_USE_FOUNDRY: 'Microsoft Foundry',
};

export const storedKeys = (db: Database): string[] =>
  db.all<{ name: string }>('SELECT name FROM sandbox_keys ORDER BY name').map(({ name }) => name);

export const storedKey = (db: Database, name: string): string | undefined =>
  db.get<{ secret: string }>('SELECT secret FROM sandbox_keys WHERE name = ?', name)?.secret;

/** `model`, a git site, or a site with the path of an owner or a repository. */
function keyName(text: string): string {
  const [first = '', ...path] = text
    .replace(/^https:\/\//i, '')
    .replace(/(\.git)?\/*$/, '')
    .split('/');
  const site = parseSite(first);
  if (site && !site.isWildcard && path.every((part) => /^(?!\.+$)[\w.~-]+$/.test(part))) {
    const port = site.port === 443 ? undefined : site.port;
    return [formatSite({ ...site, port }), ...path].join('/');
  }
  throw badRequest(
    'A key is for "model", for a git site such as github.com, or for github.com/OWNER.',
  );
}

export function setKey(db: Database, name: string, secret: string | null): void {
  if (secret === null) {
    db.run('DELETE FROM sandbox_keys WHERE name = ?', keyName(name));
    return;
  }
  if (!/^[!-~]+$/.test(secret)) {
    throw badRequest('A key is one word of ASCII. This has a space, a line break or an accent.');
  }
  db.run('INSERT OR REPLACE INTO sandbox_keys VALUES (?, ?)', keyName(name), secret);
}

export interface ModelAccess {
  url: URL;
  /** Added to each request as it leaves. */
  headers: Record<string, string>;
  /** The variables that hold a stand-in inside, so that `claude` speaks as this kind of key needs. */
  standIns: string[];
}

function modelKeys(db: Database, variables: Variables): Variables | string {
  const stored = storedKey(db, MODEL);
  if (stored?.startsWith(SETUP_TOKEN_PREFIX)) return { CLAUDE_CODE_OAUTH_TOKEN: stored };
  if (stored) return { ANTHROPIC_API_KEY: stored };
  const { ANTHROPIC_AUTH_TOKEN, CLAUDE_CODE_OAUTH_TOKEN } = variables;
  const credential = getCredential(db);
  const ANTHROPIC_API_KEY = credential === 'subscription' ? undefined : variables.ANTHROPIC_API_KEY;
  if (credential === null && ANTHROPIC_API_KEY && CLAUDE_CODE_OAUTH_TOKEN) {
    return `${BOTH_CREDENTIALS} ${CHOOSE_CREDENTIAL}`;
  }
  if (ANTHROPIC_API_KEY || ANTHROPIC_AUTH_TOKEN) return { ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN };
  return { CLAUDE_CODE_OAUTH_TOKEN };
}

function customHeaders(lines = ''): Record<string, string> {
  const pairs = [...lines.matchAll(/^[ \t]*([\w-]+)[ \t]*:(.*)$/gm)];
  return Object.fromEntries(
    pairs.map(([, name = '', value = '']) => [name.toLowerCase(), value.trim()]),
  );
}

/** How to reach the model now, or why that cannot be done. */
export function modelAccess(db: Database, variables: Variables): ModelAccess | string {
  for (const [name, cloud] of Object.entries(CLOUDS)) {
    if (!/^(1|true|yes|on)$/i.test(variables[name] ?? '')) continue;
    return `Sandboxes do not support ${cloud}, which ${name} selects. They need Anthropic's API or a gateway that speaks it.`;
  }
  const base = variables.ANTHROPIC_BASE_URL || ANTHROPIC_API;
  if (!/^https?:\/\//i.test(base) || !URL.canParse(base)) {
    return 'ANTHROPIC_BASE_URL is not an http:// or https:// address.';
  }
  const keys = modelKeys(db, variables);
  if (typeof keys === 'string') return keys;
  const standIns = Object.keys(keys).filter((name) => keys[name]?.trim());
  if (standIns.length === 0) {
    const usableKey = getCredential(db) === 'subscription' ? '' : 'ANTHROPIC_API_KEY or ';
    return (
      "A sandbox needs a key for the model, since Ropewalk never reads Claude's stored login. " +
      'Store an API key, or a token from `claude setup-token`, with `ropewalk sandbox key set model`, ' +
      `or set ${usableKey}CLAUDE_CODE_OAUTH_TOKEN before Ropewalk starts.`
    );
  }
  const apiKey = keys.ANTHROPIC_API_KEY?.trim();
  const bearer = (keys.ANTHROPIC_AUTH_TOKEN ?? keys.CLAUDE_CODE_OAUTH_TOKEN)?.trim();
  const headers = {
    ...(apiKey && { 'x-api-key': apiKey }),
    ...(bearer && { authorization: `Bearer ${bearer}` }),
    ...customHeaders(variables.ANTHROPIC_CUSTOM_HEADERS),
  };
  return { url: new URL(base), headers, standIns };
}

export function modelProblem(db: Database): string | undefined {
  const access = modelAccess(db, userVariables());
  return typeof access === 'string' ? access : undefined;
}
