import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TOKENS_PER_REPLY } from './model/reply.ts';
import { gate, pausedText } from './model/scripts.ts';
import { allowBash } from './rig/bash.ts';
import { isRunning, pidIn, startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

test('side chats read the conversation while Claude is busy or gone, and leave no trace in it', async () => {
  const finish = gate();
  const world = await borrowRopewalk({
    script: ({ kind, prompt }) => {
      if (kind !== 'aside')
        return [{ text: pausedText('Thinking of okapis', finish, ' and done') }];
      if (!prompt.includes('Write')) return `Aside about ${prompt.split('\n').at(-1)}`;
      return [
        { tool: 'Write', input: { file_path: join(world.project, 'no.txt'), content: 'no' } },
      ];
    },
  });
  const session = await startSession(world, 'The password is marmalade', { mode: 'acceptEdits' });
  const { id } = session;
  const lastAside = () => world.model.requests.findLast(({ kind }) => kind === 'aside').raw;
  await session.sees('okapis');

  const [first, second] = await Promise.all([
    world.json('btw', id, 'apples'),
    world.json('btw', id, 'quinces'),
  ]);
  expect([first.text, second.text]).toEqual(['Aside about apples', 'Aside about quinces']);
  expect(lastAside()).toContain('marmalade');
  await world.json('btw', id, 'cider', '--chat', first.chatId);
  expect(lastAside()).toContain('Aside about apples');
  expect(lastAside()).not.toContain('quinces');
  expect(await world.api.sideChats.ask({ id, text: 'Write a file' })).toMatchObject({
    status: 'failed',
  });
  expect(() => world.read('no.txt')).toThrow('ENOENT');
  expect(session.view.session.state).toBe('working');

  finish.open();
  await session.settled();
  await session.ask('Next');
  expect(world.model.requests.at(-1).raw).not.toMatch(/apples|quinces/);
  await world.json('shutdown');
  await world.startHub();
  const folder = join(world.env.CLAUDE_CONFIG_DIR, 'projects', world.project.replace(/\W/g, '-'));
  const transcript = () => readFileSync(join(folder, `${id}.jsonl`), 'utf8');
  const before = transcript();
  async function countTokens() {
    const { rows } = await world.api.history.usage({ wait: true });
    const outputTokens = rows.reduce((sum, row) => sum + row.outputTokens, 0);
    return { outputTokens, total: (await world.api.sessions.get({ id })).usage.tokens };
  }
  const counted = await countTokens();
  await world.json('btw', id, 'plums', '--chat', second.chatId);
  expect(await countTokens()).toEqual({
    outputTokens: counted.outputTokens + TOKENS_PER_REPLY.output,
    total: counted.total + TOKENS_PER_REPLY.input + TOKENS_PER_REPLY.output,
  });
  expect(lastAside()).toMatch(/marmalade.*and done.*Aside about quinces/);
  expect(transcript()).toBe(before);
  expect(before).not.toContain('apples');
  expect(await world.json('ls', '--all')).toHaveLength(1);
  const saved = (await world.json('btw', id)).map((chat) => chat.exchanges.map((e) => e.question));
  expect(saved).toEqual(
    expect.arrayContaining([
      ['apples', 'cider'],
      ['quinces', 'plums'],
    ]),
  );
});

test('context, connectors and background tasks are told as they are', async () => {
  const command = 'echo $$ >task.pid; printf "\\033[31mfirst line\\033[0m\\n"; sleep 600';
  const world = await borrowRopewalk({
    script: ({ prompt, results }) =>
      prompt === 'Start it' && !results[0]
        ? [{ tool: 'Bash', input: { command, description: 'Wait', run_in_background: true } }]
        : 'Done',
  });
  allowBash(world);
  world.write('CLAUDE.md', 'Be brief. '.repeat(200));
  const server = join(import.meta.dirname, 'fixtures/lingering-server.mjs');
  const mcpServers = {
    lingering: { command: process.execPath, args: [server, 'mcp.pid'], env: { KEY: 'hush' } },
    broken: { command: 'no-such-program' },
  };
  world.write(join(world.env.CLAUDE_CONFIG_DIR, '.claude.json'), { mcpServers });
  const session = await startSession(world, 'Start it');
  const { id } = session;
  const updates = await world.api.insights.watch({ id });
  async function until(check) {
    for (;;) {
      const { value } = await updates.next();
      if (check(value)) return value;
    }
  }
  const statusOf = (connectors, name) => connectors?.find((each) => each.name === name).status;

  const { tasks } = await until(({ tasks }) => tasks[0]?.itemId);
  expect(tasks).toMatchObject([{ kind: 'shell', description: 'Wait', status: 'running' }]);
  const taskId = tasks[0].id;
  for await (const { text } of await world.api.insights.taskOutput({ id, taskId })) {
    if (text === 'first line\n') break;
  }
  const pid = await pidIn(world, 'task.pid');
  await world.api.insights.stopTask({ id, taskId });
  await until(({ tasks }) => tasks[0].status === 'stopped');
  await expect.poll(() => isRunning(pid)).toBe(false);

  const measure = () => world.api.insights.measure({ id });
  await expect
    .poll(async () => statusOf((await measure()).connectors, 'lingering'))
    .toBe('connected');
  const { context, connectors } = await measure();
  expect(statusOf(connectors, 'broken')).toBe('failed');
  expect(JSON.stringify(connectors)).not.toContain('hush');
  expect(context.parts).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ kind: 'memory', name: join(world.project, 'CLAUDE.md') }),
      expect.objectContaining({ kind: 'connector', name: 'lingering' }),
      expect.objectContaining({ kind: 'tools' }),
    ]),
  );
  const firstServer = await pidIn(world, 'mcp.pid');
  await world.json('connectors', 'reconnect', id, 'lingering');
  expect(await pidIn(world, 'mcp.pid')).not.toBe(firstServer);
  expect(statusOf(await world.json('connectors', 'off', id, 'lingering'), 'lingering')).toBe(
    'disabled',
  );
  expect((await world.json('context', id)).parts.map((part) => part.name)).not.toContain(
    'lingering',
  );

  await world.json('end', id);
  expect((await until(({ connectors }) => !connectors)).context.tokens).toBeGreaterThan(0);
  expect(statusOf(await world.json('connectors', id), 'lingering')).toBe('disabled');
  await updates.return();
});
