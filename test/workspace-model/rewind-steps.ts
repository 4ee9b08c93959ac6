// Rewind, undo and revert.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import type { FileChange } from '../../src/contract/changes.ts';
import { attemptOperation } from './attempt.ts';
import { listReplacedVersions } from './checks.ts';
import { type Model, type ModelSession, parseToken } from './model.ts';
import {
  listChangedPaths,
  listTokens,
  parseTokens,
  type RepositoryState,
  readState,
} from './repository.ts';

/** Undefined if it is reported as not done, in which case nothing may have changed. */
async function attemptRestore(model: Model, session: ModelSession, name: string, input: object) {
  const listRewinds = () => model.host.call('rewinds.list', { id: session.id });
  const oldCount = (await listRewinds()).length;
  const result = await attemptOperation(model, session, name, input, {
    triggers: ['filter'],
    effectCount: 22,
  });
  const rewinds = await listRewinds();
  if (rewinds.length === oldCount) {
    assert.ok(!result.value, 'It reported success, and is not listed');
    assert.deepEqual(result.after, result.before, 'It reported no success, and changed something');
    return undefined;
  }
  assert.ok(
    !result.error && !result.report.includes('rolled back'),
    'It is listed, and reported failure',
  );
  assert.deepEqual(result.after.branches, result.before.branches, 'It moved a branch');
  session.rewinds.push({ id: rewinds[0].id, clock: model.clock });
  const [before, after] = [result.before, result.after].map(
    ({ checkouts }) => checkouts[session.cwd].files,
  );
  for (const token of listTokens(after).difference(listTokens(before)))
    session.restoredTokens.add(token);
  return { ...result, rewind: rewinds[0], files: { before, after } };
}

/** Proves that replaced versions can be restored, by undoing. Then it may undo that too. */
async function assertUndoRestores(
  model: Model,
  session: ModelSession,
  { before, after }: { before: RepositoryState; after: RepositoryState },
  mayRedo = true,
) {
  const { host, root, random } = model;
  if (mayRedo && listReplacedVersions(root, before, after).length === 0) return;
  if (random.oneIn(8)) await host.call('compactSnapshots');
  for (const expected of mayRedo && !random.oneIn(4) ? [before, after] : [before]) {
    const undo = session.rewinds.at(-1).id;
    model.log.push(`undo ${undo} as a check`);
    const { id } = await host.call('rewinds.apply', { id: session.id, undo });
    session.rewinds.push({ id, clock: model.clock });
    assert.deepEqual(readState(root), expected, 'An undo did not restore the earlier state');
    for (const token of listTokens(expected.checkouts[session.cwd].files)) {
      const other = expected === before ? after : before;
      if (!listTokens(other.checkouts[session.cwd].files).has(token))
        session.restoredTokens.add(token);
    }
    model.count('undos that prove a version restorable');
  }
}

function assertChangedAsShown(preview, { before, after }) {
  const moves = preview.files.filter(({ oldPath }) => oldPath);
  const isMoved = (path: string) =>
    moves.some((move) =>
      [move.path, move.oldPath].some((each) => `${path}/`.startsWith(`${each}/`)),
    );
  const shown = preview.files.map(({ path }) => path).filter((path) => !isMoved(path));
  const changed = listChangedPaths(before, after).filter((path) => !isMoved(path));
  assert.deepEqual(changed, shown.sort(), 'Other files changed than the preview showed');
}

export async function rewind(model: Model, session: ModelSession) {
  const { random, host } = model;
  const points = await host.call('rewinds.points', { id: session.id });
  const isUndo = session.rewinds[0] !== undefined && random.oneIn(3);
  const shownMessages = session.messages.filter(({ id }) =>
    points.some(({ itemId }) => itemId === id),
  );
  const candidates = isUndo ? session.rewinds : shownMessages;
  if (!candidates[0]) return;
  const destination = random.pick(candidates);
  const target = isUndo ? { undo: destination.id } : { to: destination.id };
  const preview = await host.call('rewinds.preview', { id: session.id, ...target });
  model.log.push(`preview ${JSON.stringify({ ...preview, message: undefined })}`);
  const restoresOverlaps = preview.overlaps[0] !== undefined && random.oneIn(3);
  const result = await attemptRestore(model, session, 'rewinds.apply', {
    ...target,
    rewindId: randomUUID(),
    what: isUndo ? undefined : random.pick(['both', 'files']),
    hash: preview.hash,
    overlaps: restoresOverlaps ? 'restore' : undefined,
  });
  if (preview.filesProblem) {
    assert.match(preview.filesProblem, /is not writable/);
    model.count('rewinds refused for a read-only directory');
  }
  if (!result) return;
  if (preview.overlaps[0]) model.count('rewinds with overlaps');
  if (preview.mergedPaths[0]) model.count("rewinds that merged with others' edits");
  // The user chose to overwrite other edits, which only have to be restorable.
  if (restoresOverlaps) return assertUndoRestores(model, session, result, false);

  const { before, after } = result.files;
  assertChangedAsShown(preview, result.files);
  assert.equal(result.rewind.filesChanged, preview.files.length);
  for (const token of listTokens(before).difference(listTokens(after))) {
    const { author } = parseToken(token);
    const isOwn = author === session.name || session.restoredTokens.has(token);
    assert.ok(isOwn, `It removed ${token}, which is not the session's`);
  }
  const listed = [...preview.overlaps, ...preview.skipped].map(({ path }) => path);
  for (const [path, { content }] of isUndo ? [] : Object.entries(after)) {
    const remaining = parseTokens(content).filter((token) => {
      const { author, clock } = parseToken(token);
      return author === session.name && clock > destination.clock;
    });
    // The user may have renamed it since. Its filler lines have its first path.
    const isListed = listed.some((each) => each === path || content.includes(`${each} filler`));
    assert.ok(!remaining[0] || isListed, `${remaining[0]} is still in ${path}, unreported`);
  }
  await assertUndoRestores(model, session, result);
}

export async function revert(model: Model, session: ModelSession) {
  const { random, host } = model;
  const scope = session.messages[0] && random.oneIn(2) ? 'turn' : 'uncommitted';
  const list = await host.call('changes.list', { id: session.id, scope });
  if (list.problem || !list.files[0]) return;
  const { path, oldPath, version } = random.pick<FileChange>(list.files);
  const result = await attemptRestore(model, session, 'changes.revert', { scope, path, version });
  if (!result) return;
  const expectedPaths = oldPath ? [path, oldPath].sort() : [path];
  const changedPaths = listChangedPaths(result.files.before, result.files.after);
  assert.deepEqual(changedPaths, expectedPaths, 'A revert changed other files than its own');
  const { files } = await host.call('changes.list', { id: session.id, scope });
  assert.ok(!files.some((file) => file.path === path), `${path} still shows as changed`);
  // "Last turn" shows the whole of an overlap, so that reverting it is the user's choice to overwrite.
  await assertUndoRestores(model, session, result, scope === 'uncommitted');
}
