// Loads nothing, so that the page and the CLI can use these without the schemas.

/** From the narrowest to the widest. */
export const MODES = [
  'plan',
  'dontAsk',
  'default',
  'acceptEdits',
  'auto',
  'bypassPermissions',
] as const;
export type Mode = (typeof MODES)[number];

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** `unreachable` is the hub's word, for a session whose host it cannot ask. */
export const STATES = [
  'working',
  'needs-you',
  'background',
  'done',
  'idle',
  'failed',
  'unreachable',
] as const;
export type SessionState = (typeof STATES)[number];

export const WORK_OUTCOMES = ['done', 'failed', 'stopped'] as const;

export const NOTIFICATION_KINDS = ['needs-you', 'done', 'failed'] as const;
export type NotificationKind = (typeof NOTIFICATION_KINDS)[number];

export const ORIGINS = ['ropewalk', 'terminal', 'editor', 'desktop', 'sdk'] as const;
export type Origin = (typeof ORIGINS)[number];

export const ROLES = ['remote', 'owner'] as const;
export type Role = (typeof ROLES)[number];

/** The slash commands of a remote device. Others, such as `/config`, reach beyond the session. */
export const REMOTE_COMMANDS = ['clear', 'compact', 'context', 'goal'];

export const DEFAULT_SETTINGS = {
  approvalTimeoutSeconds: 12 * 3600,
  idleTimeoutSeconds: 10 * 60,
  goalCheckSeconds: 30 * 60,
  snapshotMegabytes: 2048,
  keepAwake: true,
  remoteControlNewSessions: false,
  childDepth: 2,
  childrenAtOnce: 4,
  childrenSpendCapUsd: 25,
};

/** `project` is a project's own conversation, and `child` a session that another started. */
export const SESSION_ROLES = ['coordinator', 'child', 'project', 'thread'] as const;
export type SessionRole = (typeof SESSION_ROLES)[number];

/** The groups of a project's overview, in order. */
export const THREAD_GROUPS = ['waiting', 'working', 'review', 'idle', 'resolved'] as const;
export type ThreadGroup = (typeof THREAD_GROUPS)[number];

export const THREAD_GROUP_NAMES: Record<ThreadGroup, string> = {
  waiting: 'Waiting on you',
  working: 'Working',
  review: 'Ready for review',
  idle: 'Idle',
  resolved: 'Resolved',
};

/** What pays for requests on a machine that has both. */
export const CREDENTIALS = ['subscription', 'api-key'] as const;
export type Credential = (typeof CREDENTIALS)[number];

export const LOCAL_HOST = 'local';

export const ENGINES = ['runtime', 'container', 'kubernetes'] as const;
export type EngineName = (typeof ENGINES)[number];

export const SITE_PRESETS = ['registries', 'github'] as const;

export const CHANGE_SCOPES = ['turn', 'session', 'branch', 'uncommitted'] as const;
