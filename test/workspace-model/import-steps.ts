import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { attemptOperation } from './attempt.ts';
import { writeToken } from './author-steps.ts';
import { createToken, type Model } from './model.ts';
import { runGit, tryGit } from './repository.ts';

/** An agent works in a sandbox, and its work is imported. */
export async function importSandbox(model: Model) {
  const { random, host, root } = model;
  const session = model.sessions[1];
  const cwd = await host.call('createSandbox', { id: session.id, repository: root });
  const token = createToken(model, 'sandbox');
  const commit = 'git add sandbox.txt; git commit -qm Work';
  const afterwards = random.pick([
    'true',
    commit,
    `${commit} --amend`,
    `git switch -qc other${model.clock}; ${commit}; git switch -q -`,
  ]);
  const script = `${writeToken('sandbox.txt', 1, token)}; ${afterwards}`;
  model.log.push(`in the sandbox: ${script}`);
  execFileSync('sh', ['-c', `${script}\ntrue`], { cwd, stdio: 'ignore' });

  const input = { repository: root };
  const result = await attemptOperation(model, session, 'importSandbox', input, {
    triggers: ['filter'],
    effectCount: 14,
  });
  const { before, after } = result;
  assert.deepEqual(after.checkouts, before.checkouts, 'An import changed a checkout');
  const moved = Object.keys(after.branches).filter(
    (name) => after.branches[name] !== before.branches[name],
  );
  if (!result.wasKilled)
    assert.equal(!result.error, moved.length > 0, 'The answer is not what happened');
  else if (result.notices[0]) assert.equal(/was completed/.test(result.report), moved.length > 0);
  if (!moved[0]) return;
  for (const name of moved) {
    assert.match(name, /^sandbox\//, "An import moved one of the user's branches");
    const oldTip = before.branches[name];
    const descends =
      !oldTip || tryGit(root, 'merge-base', '--is-ancestor', oldTip, name).status === 0;
    assert.ok(descends, `${name} does not descend from its earlier import`);
  }
  assert.ok(runGit(root, 'grep', '--word-regexp', token, ...moved), `${token} was not imported`);
}
