import { join } from 'node:path';
import { writeTranscript } from '../test/rig/transcripts.ts';
import type { World } from '../test/rig/world.ts';

const DAY_MS = 24 * 3600_000;

const EARLIER = [
  ['rope-shop', 'Why is checkout slow?', '`priceOf` reads the catalogue from disk for every item.'],
  [
    'rope-shop/.claude/worktrees/calm-hopper-481516',
    'Add gift wrapping',
    'The cart has `giftWrap` now.',
  ],
  ['knot-atlas', 'Translate the bowline page into French', 'Le nœud de chaise est traduit.'],
  [
    'knot-atlas',
    'Find broken links',
    'Two links on the hitches page were broken. Both are mended.',
  ],
  ['rope-shop', 'Write the returns policy', 'Cut rope cannot be returned; whole coils can.'],
];

/** Made-up sessions from a terminal, so that there is something to search, file and chart. */
export function writeHistory(world: World): void {
  for (const [index, [folder, prompt, answer]] of EARLIER.entries()) {
    const cwd = join(world.env.HOME, folder);
    world.write(join(cwd, 'NOTES.md'), 'A made-up project.\n');
    const model = index % 2 === 0 ? 'claude-opus-5-6' : 'claude-sonnet-5-6';
    const at = Date.now() - (2 * index + 1) * DAY_MS;
    writeTranscript(world, { cwd, at, model, turns: [[prompt, answer]] });
  }
}
