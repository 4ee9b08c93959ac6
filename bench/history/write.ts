import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { World } from '../../test/rig/world.ts';
import { options } from '../options.ts';

export const BIG_TITLE = 'Big benchmark session';

interface Written {
  sessionId: string;
  title: string;
  cwd: string;
  /** Its last word, which no other session has. */
  marker: string;
  bytes: number;
}

export interface History {
  big: Written;
  sessions: Written[];
}

/** At a scale of 1: 2,000 sessions, and one of about 52 MB. */
export async function writeHistory(world: World, scale: number): Promise<History> {
  const { CLAUDE_CONFIG_DIR } = world.env;
  const sizes = [Math.ceil(2000 * scale), Math.ceil(1700 * scale), options.seed].map(String);
  const script = join(import.meta.dirname, 'make.ts');
  const run = promisify(execFile);
  await run(process.execPath, [script, CLAUDE_CONFIG_DIR, ...sizes]);
  // Or the disk is still being written while the first figures are taken.
  await run('sync');
  return JSON.parse(world.read(join(CLAUDE_CONFIG_DIR, 'corpus.json')));
}
