import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { createWorld, type WorldOptions } from './world.ts';

const MOUNT = ['--map-root-user', '--mount', 'sh', '-c'];

/** It takes Linux with user namespaces, and no root. */
export const canMount =
  spawnSync('unshare', [...MOUNT, `mount -t tmpfs none "$0"`, tmpdir()]).status === 0;

/** A world whose state, transcripts and `work` folder lie on a file system of 24 MB. */
export async function smallDiskWorld(options: WorldOptions = {}) {
  const world = await createWorld(options);
  const disk = join(world.root, 'disk');
  mkdirSync(disk);
  const script =
    'mount -t tmpfs -o size=24m none "$0" && mkdir "$0/claude" "$0/work" && echo && cat';
  const holder = spawn('unshare', [...MOUNT, script, disk]);
  onTestFinished(() => world.dispose().finally(() => holder.stdin.end()));
  await once(holder.stdout, 'data');

  // Only what runs in the holder's namespace sees the disk.
  const enter = ['-t', `${holder.pid}`, '-U', '-m', '--preserve-credentials', process.execPath];
  world.cliPath = world.write(
    join(world.root, 'enter.cjs'),
    `const args = [...${JSON.stringify([...enter, world.cliPath])}, ...process.argv.slice(2)];
     const child = require('node:child_process').spawn('nsenter', args, { stdio: 'inherit' });
     process.on('SIGTERM', () => child.kill());
     child.on('exit', (code) => process.exit(code ?? 1));`,
  );
  world.env.ROPEWALK_HOME = join(disk, 'state');
  world.env.CLAUDE_CONFIG_DIR = join(disk, 'claude');

  /** The path by which the test reaches a file on the disk. */
  const outside = (name: string) => `/proc/${holder.pid}/root${join(disk, name)}`;
  return {
    world,
    work: join(disk, 'work'),
    outside,
    fill: () => {
      try {
        for (;;) appendFileSync(outside('filler'), Buffer.alloc(1_000_000));
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
    },
    makeRoom: () => rmSync(outside('filler')),
  };
}
