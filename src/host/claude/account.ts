// Claude Code prefers ANTHROPIC_API_KEY to a subscription without asking, so Ropewalk asks once per machine.
import { DatabaseSync } from 'node:sqlite';
import type { AccountInfo } from '@anthropic-ai/claude-agent-sdk';
import type { Credential } from '../../contract/choices.ts';
import { oneLine } from '../../core/format.ts';
import type { Database } from '../../node/database.ts';

export const BOTH_CREDENTIALS =
  'This machine has a Claude subscription and ANTHROPIC_API_KEY, which is billed at API prices.';

export const CHOOSE_CREDENTIAL =
  'Choose in Settings, under Computer, or run `ropewalk account use subscription` or `ropewalk account use api-key`.';

/** Claude Code treats an empty key as unset. */
export const WITHOUT_API_KEY = { ANTHROPIC_API_KEY: '' };

const SUBSCRIPTION_SOURCES = ['claude.ai', 'CLAUDE_CODE_OAUTH_TOKEN'];
const SELECT_CREDENTIAL =
  "SELECT value ->> '$' AS value FROM machine_settings WHERE name = 'credential'";
const MAX_DESCRIPTION_CHARACTERS = 200;

export const getCredential = (db: Database): Credential | null =>
  db.get<{ value: Credential }>(SELECT_CREDENTIAL)?.value ?? null;

/** For `doctor` with no host running. A missing, outdated or damaged database holds no choice. */
export function readCredential(databasePath: string): Credential | null {
  try {
    using db = new DatabaseSync(databasePath, { readOnly: true });
    return (db.prepare(SELECT_CREDENTIAL).get()?.value as Credential | undefined) ?? null;
  } catch {
    return null;
  }
}

export function setCredential(db: Database, credential: Credential): void {
  db.run(
    "INSERT OR REPLACE INTO machine_settings VALUES ('credential', json_quote(?))",
    credential,
  );
}

export const hasBothCredentials = ({ apiKeySource, tokenSource = '' }: AccountInfo): boolean =>
  apiKeySource === 'ANTHROPIC_API_KEY' && SUBSCRIPTION_SOURCES.includes(tokenSource);

function describeCredential(account: AccountInfo): string | undefined {
  const { apiProvider = 'firstParty', apiKeySource = 'none', tokenSource = 'none' } = account;
  if (apiProvider !== 'firstParty') return `Provider: ${apiProvider}`;
  if (apiKeySource !== 'none') return `API key (${apiKeySource})`;
  if (account.subscriptionType || SUBSCRIPTION_SOURCES.includes(tokenSource)) {
    return ['Subscription', account.subscriptionType, account.email].filter(Boolean).join(' · ');
  }
  return tokenSource === 'none' ? undefined : `Token (${tokenSource})`;
}

export function describeAccount(account: AccountInfo): string {
  return oneLine(describeCredential(account) ?? 'Not signed in', MAX_DESCRIPTION_CHARACTERS);
}
