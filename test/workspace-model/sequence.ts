import { randomUUID } from 'node:crypto';
import { cpSync } from 'node:fs';
import { createDice } from '../chaos/dice.ts';
import { commitAsOtherAuthor, runTurn, runUserCommand } from './author-steps.ts';
import { assertOthersCommitsKept } from './checks.ts';
import {
  commit,
  createWorktree,
  mergeBack,
  recreateWorktree,
  removeWorktree,
} from './git-steps.ts';
import { importSandbox } from './import-steps.ts';
import type { Model, ModelSession } from './model.ts';
import { runGit, writeFile } from './repository.ts';
import { revert, rewind } from './rewind-steps.ts';

const STEP_COUNT = 8;

type Step = (model: Model, session: ModelSession) => unknown;

const AUTHOR_STEPS: [Step, weight: number][] = [
  [runTurn, 6],
  [runUserCommand, 3],
  [commitAsOtherAuthor, 2],
];

const OPERATION_STEPS: [Step, weight: number][] = [
  [rewind, 5],
  [revert, 2],
  [commit, 2],
  [mergeBack, 3],
  [removeWorktree, 2],
  [importSandbox, 2],
];

const expandWeights = (steps: [Step, number][]) =>
  steps.flatMap(([step, weight]) => Array<Step>(weight).fill(step));

async function addSession(model: Model, name: string, hasWorktree: boolean) {
  const input = { id: randomUUID(), directory: model.root, hasWorktree };
  let cwd = hasWorktree ? await createWorktree(model, input) : undefined;
  if (!cwd) {
    input.id = randomUUID();
    cwd = await model.host.call('createSession', input);
  }
  model.sessions.unshift({
    id: input.id,
    name,
    cwd,
    messages: [],
    rewinds: [],
    restoredTokens: new Set(),
  });
  model.log.push(`session ${name} in ${cwd}`);
  writeFile(cwd, 'data/x.csv', `ignored-${++model.clock}\n`);
}

/** Runs the steps that `seed` decides. Returns a description of the first violation, if there is one. */
export async function runSequence(
  seed: string,
  templates: string[],
  context: Pick<Model, 'host' | 'root' | 'count'>,
) {
  const random = createDice(seed);
  const model: Model = { ...context, random, sessions: [], clock: 0, teamCommits: [], log: [] };
  cpSync(random.pick(templates), model.root, { recursive: true });
  runGit(model.root, 'update-index', '--refresh');
  try {
    await addSession(model, 'second', false);
    await addSession(model, 'first', !random.oneIn(3));
    for (let index = 0; index < STEP_COUNT; index++) {
      const session = model.sessions[random.oneIn(4) ? 1 : 0];
      const isOperation = index > 1 && random.below(10) < 6;
      const step = random.pick(expandWeights(isOperation ? OPERATION_STEPS : AUTHOR_STEPS));
      if (step !== commitAsOtherAuthor) await recreateWorktree(model, session);
      await step(model, session);
      if (isOperation) assertOthersCommitsKept(model);
    }
    await recreateWorktree(model, model.sessions[0]);
    return undefined;
  } catch (error) {
    return [...model.log, error.stack].join('\n');
  }
}
