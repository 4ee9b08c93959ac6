import { readFileSync, statSync } from 'node:fs';
import { expect, test } from 'vitest';
import { allowBash, runsCommands } from './rig/bash.ts';
import { startSession } from './rig/sessions.ts';
import { testWorld } from './rig/start.ts';
import { writeTranscript } from './rig/transcripts.ts';

const MEGABYTE = 1_000_000;

test('a 500 MB transcript and a 20 MB output are read in parts, never whole', async () => {
  const world = await testWorld({ script: runsCommands });
  allowBash(world);
  const transcript = writeTranscript(world, { turns: [['The first walrus', 'Yes']] });
  const { id } = transcript;
  const output = 'x'.repeat(MEGABYTE);
  while (statSync(transcript.path).size < 500 * MEGABYTE) {
    transcript.result(transcript.call('Bash', { command: 'cat log' }), output);
  }
  transcript.answer('The last word');
  await world.startHub();
  const { api } = world;

  const { items } = await api.conversation.page({ id });
  expect(items.at(-1).text).toBe('The last word');
  const [hit] = (await api.history.search({ query: 'walrus', wait: true })).hits;
  const stretch = await api.conversation.around({ id, itemId: hit.itemId });
  expect(stretch.items[0].text).toBe('The first walrus');

  const session = await startSession(world, `$ yes | head -c ${20 * MEGABYTE}`);
  expect((await session.settled()).state).toBe('done');
  const [call] = session.ofKind('tool');
  expect(call.tool.outputLength).toBe(20 * MEGABYTE);
  const from = 20 * MEGABYTE - 4;
  const end = await api.conversation.output({ id: session.id, itemId: call.id, from });
  expect(end).toEqual({ text: 'y\ny\n', next: null });

  if (process.platform !== 'linux') return;
  const { pid, hosts } = await api.hub.status();
  for (const each of [pid, hosts[0].pid]) {
    const [, peakKilobytes] = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${each}/status`, 'utf8'));
    expect(Number(peakKilobytes)).toBeLessThan(400_000);
  }
});
