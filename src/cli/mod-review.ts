import { watch } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModFile, ModReview, ModWish } from '../contract/mods.ts';
import { formatBytes, messageOf } from '../core/format.ts';
import { revealHidden } from '../core/hidden-characters.ts';
import { EDITS_WILL_BE_LOST, NOT_SANDBOXED } from '../core/mods.ts';
import { api } from './api.ts';
import { confirm, inert, wantsJson } from './io.ts';

/** An editor saves in several steps. */
const SETTLE_MS = 150;

const say = (text: string) =>
  (wantsJson() ? process.stderr : process.stdout).write(`${inert(text)}\n`);

export function describeSource(files: ModFile[]): string {
  const blocks = files.map(({ path, bytes, text }) => {
    const body = text?.replaceAll('\r\n', '\n').trimEnd() ?? `(${formatBytes(bytes)}, not text)`;
    return `==> ${path}\n${revealHidden(body).shown}`;
  });
  return blocks.join('\n\n');
}

export async function approve(review: ModReview, yes = false): Promise<boolean> {
  say(`${describeSource(review.files)}\n\n${NOT_SANDBOXED}`);
  if (review.changed) say(`This replaces the installed ${review.name}.`);
  if (review.discardsEdits) say(EDITS_WILL_BE_LOST);
  return yes || confirm(`Install ${review.name}?`);
}

/** Nothing tells whose a change is, so it counts as Claude's if any session could have made it. */
async function mayBeClaudes(since: number): Promise<boolean> {
  const sessions = await api.sessions.list({});
  return sessions.some(
    ({ state, background, lastActivityAt }) =>
      state === 'working' || state === 'needs-you' || background[0] || lastActivityAt >= since,
  );
}

/** Reloads a mod at each save. Once a change may be Claude's, nothing more loads unapproved. */
export async function watchFolder(wish: ModWish, name: string): Promise<never> {
  let needsApproval = false;
  let changedAt: number | undefined;
  let wake = () => {};
  watch(wish.from, { recursive: true }, () => {
    changedAt ??= Date.now();
    wake();
  });
  say(`Watching ${wish.from}. Ctrl+C stops.`);

  async function reload(since: number): Promise<void> {
    const { review } = await api.mods.review(wish).finally(async () => {
      // After the reading, so that it covers all that was read.
      needsApproval ||= await mayBeClaudes(since - SETTLE_MS).catch(() => true);
    });
    if (review?.name !== name) throw new Error(`The folder no longer holds the mod ${name}.`);
    if (review.changed?.length !== 0) {
      if (needsApproval) say('A session was at work, so this change may not be yours.');
      const mustAsk = needsApproval || review.discardsEdits;
      if (mustAsk && !(await approve(review))) throw new Error('It is not reloaded.');
      await api.mods.install({ hash: review.hash });
      say(`${name} is reloaded.`);
    }
    needsApproval = false;
  }

  for (;;) {
    if (changedAt === undefined) await new Promise<void>((resolve) => (wake = resolve));
    await sleep(SETTLE_MS);
    const since = changedAt ?? 0;
    changedAt = undefined;
    await reload(since).catch((error: unknown) => say(messageOf(error)));
  }
}
