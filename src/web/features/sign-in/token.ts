import type { Role } from '../../../contract/choices.ts';
import type { ErrorJson } from '../../../contract/error-statuses.ts';
import { SIGN_IN_PATH } from '../../../contract/wire.ts';
import { messageOf } from '../../../core/format.ts';
import { type Credential, credentialInLink } from './credential.ts';

// Not a cookie: cookies ignore ports, so every dev server on this machine would receive it.
export const TOKEN_KEY = 'ropewalk.token';
const CALLER_KEY = 'ropewalk.caller';
export const REVOKED_KEY = 'ropewalk.revoked';

export interface Caller {
  role: Role;
  deviceId: string | null;
}

export const storedToken = () => localStorage.getItem(TOKEN_KEY) ?? '';

export const rememberedCaller = () =>
  JSON.parse(localStorage.getItem(CALLER_KEY) ?? 'null') as Caller | null;

export function rememberCaller(caller: Caller): void {
  localStorage.setItem(CALLER_KEY, JSON.stringify(caller));
}

const REFUSALS = {
  code: 'That code is wrong, used, expired or cancelled. Make a new one.',
  token: 'That link is wrong, or its sign-in was revoked.',
};

const getAuthHeaders = (token: string) =>
  token ? { authorization: `Bearer ${token}` } : undefined;

async function tokenFor({ kind, value }: Credential, currentToken: string): Promise<string> {
  const body = JSON.stringify({ code: value });
  const asking =
    kind === 'code'
      ? fetch(SIGN_IN_PATH, { method: 'POST', headers: getAuthHeaders(currentToken), body })
      : fetch('/api/me', { headers: getAuthHeaders(value) });
  const response = await asking.catch(() => undefined);
  if (response?.status === 401) throw new Error(REFUSALS[kind]);
  if (response?.status === 409) throw new Error(((await response.json()) as ErrorJson).message);
  if (!response?.ok) throw new Error('Ropewalk could not be reached to sign in. Try again.');
  return kind === 'code' ? ((await response.json()) as { token: string }).token : value;
}

function keep(token: string): void {
  if (token === storedToken()) return;
  for (const key of [CALLER_KEY, REVOKED_KEY]) localStorage.removeItem(key);
  localStorage.setItem(TOKEN_KEY, token);
}

/**
 * Rejects, and keeps the stored token, if `credential` is wrong, or is a pairing code while
 * `currentToken` is an owner's.
 */
export const signIn = async (credential: Credential, currentToken = '') =>
  keep(await tokenFor(credential, currentToken));

/** What came of the link that opened the page. */
export const arrival: { problem?: string; ifRefused?: string } = {};

/** Moves a sign-in link's credential out of the address bar, and returns the stored token. */
export async function takeToken(): Promise<string> {
  const credential = credentialInLink(location.hash);
  if (!credential) return storedToken();
  history.replaceState(null, '', location.pathname + location.search);
  // With no other token to lose, the connection itself tries this one, and saves a round trip.
  if (credential.kind === 'token' && ['', credential.value].includes(storedToken())) {
    keep(credential.value);
    arrival.ifRefused = REFUSALS.token;
  } else {
    await signIn(credential, storedToken()).catch((error: unknown) => {
      arrival.problem = messageOf(error);
    });
  }
  return storedToken();
}

// A link opened in a tab that already shows the page changes only the hash.
window.addEventListener('hashchange', () => credentialInLink(location.hash) && location.reload());
