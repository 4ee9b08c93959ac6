import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { allowBash, runsCommands } from './rig/bash.ts';
import { startSession } from './rig/sessions.ts';
import { startRopewalk } from './rig/start.ts';

test('an .envrc is loaded only when Ropewalk trusts it and direnv allows it', async () => {
  const world = await startRopewalk({ script: runsCommands });
  const { api, project: cwd, env } = world;
  allowBash(world);
  const session = await startSession(world);
  const { id } = session;
  const getLastOutput = () => session.ofKind('tool').at(-1).tool.output;
  async function runShell(command: string) {
    const { itemId } = await api.messages.shell({ id, command });
    await session.until(({ items }) =>
      items.some((item) => item.id === itemId && item.tool.status !== 'running'),
    );
    return getLastOutput();
  }

  chmodSync(
    world.write('bin/project-tool', '#!/bin/sh\necho "ran with $CLAUDE_CONFIG_DIR"'),
    0o755,
  );
  world.write('.envrc', 'touch loaded\nPATH_add bin\nexport CLAUDE_CONFIG_DIR=$PWD/other');
  execFileSync('direnv', ['allow'], { cwd, env });
  await expect(session.send('untrusted')).rejects.toMatchObject({ code: 'UNTRUSTED_FOLDER' });
  expect(await runShell('project-tool')).toContain('not found');
  expect(existsSync(join(cwd, 'loaded'))).toBe(false);

  await world.json('trust', '--yes');
  const expectedOutput = `ran with ${env.CLAUDE_CONFIG_DIR}`;
  expect(await runShell('project-tool')).toBe(expectedOutput);
  await session.ask('$ project-tool');
  expect(getLastOutput()).toBe(expectedOutput);

  await api.sessions.end({ id });
  execFileSync('direnv', ['deny'], { cwd, env });
  await session.ask('$ project-tool');
  expect(getLastOutput()).toContain('not found');
  expect(session.texts('notice')).toEqual([expect.stringContaining('direnv allow')]);
});
