import type { Session } from '../contract/sessions.ts';

/** A session's fields before the hub has filed it, and with no sign of anything else running it. */
export const UNPLACED = {
  parentId: null,
  role: null,
  projectId: null,
  archived: false,
  pinned: false,
  sectionId: null,
  remoteControl: false,
  readOnly: null,
  desktop: null,
  remote: false,
} satisfies Partial<Session>;

/** Those of a session in which nothing is known to be going on. */
export const AT_REST = {
  derived: false,
  pending: [],
  continuesAt: null,
  failure: null,
  activity: null,
  background: [],
  pid: null,
  turnStartedAt: null,
} satisfies Partial<Session>;
