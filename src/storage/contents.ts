// What a backup holds: all of the state folder that is neither a cache nor bound to this machine.

import { projectsFolder } from '../host/transcripts/locate.ts';
import { VERSION } from '../node/build.ts';
import { namesIn } from '../node/files.ts';
import { paths } from '../node/paths.ts';
import type { Credential } from './credentials.ts';

export const MANIFEST = 'ropewalk-backup.json';
/** Of the archive. Each database states its own. */
export const FORMAT = 1;

export interface Manifest {
  format: number;
  version: string;
  at: number;
  /** Where these two were, since records name paths in them. */
  desk: string;
  projects: string;
  /** Absent if the backup includes its credentials. */
  omittedCredentials?: Credential[];
}

export const newManifest = (): Manifest => ({
  format: FORMAT,
  version: VERSION,
  at: Date.now(),
  desk: paths.desk,
  projects: projectsFolder(),
});

const BESIDE_PRIVATE = ['attachments', 'coordinator'];
const LEFT_ALONE = [
  /^(cache|incoming|replaced|reserve|safety-mod|hook\.mjs|ropewalk\.log.*)$/,
  /^(hub\.json|host\.json|host\.sock|service\.json|sandbox-owner|pods|hub-proof-secret)$/,
  // A restore must not forget a revocation.
  /^revocations$/,
  /\.(lock|lock-journal|tmp)$/,
];

/** `path` is within a state folder, with forward slashes. */
export function isState(path: string): boolean {
  const [top = '', name] = path.split('/');
  if (top !== 'private') return BESIDE_PRIVATE.includes(top);
  return name !== undefined && !LEFT_ALONE.some((pattern) => pattern.test(name));
}

/** The files and folders of a state folder that a restore replaces. */
export const stateIn = (home: string): string[] =>
  [...BESIDE_PRIVATE, ...namesIn(`${home}/private`).map((name) => `private/${name}`)].filter(
    isState,
  );
