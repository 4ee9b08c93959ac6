import { LIMITS } from '../../contract/limits.ts';
import { cut } from '../../core/format.ts';
import { inertJson } from '../../core/inert-json.ts';
import { asRecord } from '../../core/json.ts';
import { badRequest } from '../../node/errors.ts';

/** Tried in turn until a payload fits. */
const ALLOWANCES = [
  { characters: Infinity, entries: Infinity },
  { characters: 16_000, entries: 20 },
  { characters: 2000, entries: 10 },
  { characters: 200, entries: 3 },
];

/** Addresses for GitHub's own API, which are most of a payload and say nothing. */
const NOISE = /^(_links|node_id|gravatar_id|(?!(html|target|details)_url).+_url)$/;

export function readPayload(body: Buffer, contentType: string | undefined) {
  const text = new TextDecoder().decode(body);
  const isForm = /^application\/x-www-form-urlencoded\b/i.test(contentType ?? '');
  try {
    const payload: unknown = JSON.parse(
      (isForm && new URLSearchParams(text).get('payload')) || text,
    );
    if (payload instanceof Object) return payload as { action?: unknown };
  } catch {
    // Refused below, in words that repeat nothing of the body.
  }
  throw badRequest('The body must be a JSON object, or a form with one as its payload.');
}

/** Such as "push" or "pull_request.opened". */
export function eventName(header: unknown, { action }: { action?: unknown }): string {
  if (typeof header !== 'string' || !/^\w{1,60}$/.test(header)) {
    throw badRequest('X-GitHub-Event must name the event.');
  }
  return typeof action === 'string' ? `${header}.${cut(action, 100)}` : header;
}

export const isWanted = (filters: string[], event: string): boolean =>
  filters.length === 0 || filters.includes(event) || filters.includes(event.replace(/\..*/s, ''));

const TRUSTED_ASSOCIATIONS = new Set<unknown>(['OWNER', 'MEMBER', 'COLLABORATOR']);
/** A payload's fields that can hold the event's subject, the most specific first. */
const SUBJECTS = ['comment', 'review', 'pull_request', 'issue', 'discussion'];
/** Any account can cause these, and their payloads do not say what rights it has. */
const PUBLIC_EVENTS = ['fork', 'star', 'watch'];
/** These need triage rights, except when an issue's template applies them in its author's name. */
const TRIAGE_ACTIONS = new Set<unknown>(['labeled', 'assigned']);

/** Whether someone with no rights in a public repository caused the event. */
export function isFromOutsider(event: string, payload: object): boolean {
  const fields = asRecord(payload);
  if (asRecord(fields.repository).private !== false) return false;
  const subject = SUBJECTS.map((name) => fields[name]).find(Boolean);
  if (!subject) return isWanted(PUBLIC_EVENTS, event);
  const { author_association: association, user } = asRecord(subject);
  const isTriage =
    TRIAGE_ACTIONS.has(fields.action) && asRecord(fields.sender).id !== asRecord(user).id;
  return !isTriage && !TRUSTED_ASSOCIATIONS.has(association);
}

/** The event for Claude. One that is too long is shortened, and says where. */
export function describeEvent(event: string, payload: object): string {
  for (const { characters, entries } of ALLOWANCES) {
    const shortened = JSON.stringify(payload, (key, value: unknown) => {
      if (NOISE.test(key)) return undefined;
      if (typeof value === 'string' && value.length > characters) {
        return `${cut(value, characters)} [${value.length - characters} more characters left out]`;
      }
      if (!Array.isArray(value) || value.length <= entries) return value;
      return [
        ...(value as unknown[]).slice(0, entries),
        `[${value.length - entries} more left out]`,
      ];
    });
    if (shortened.length > LIMITS.triggerCharacters) continue;
    return inertJson({ event, payload: JSON.parse(shortened) as unknown });
  }
  const start = cut(JSON.stringify(payload), LIMITS.triggerCharacters / 2);
  return inertJson({ event, startOfPayload: start });
}
