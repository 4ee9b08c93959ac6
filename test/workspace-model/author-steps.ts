// What agents, the user and other authors do between Ropewalk's operations.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createToken, type Model, type ModelSession } from './model.ts';
import { formatFile, OTHER_PATHS, runGit, SHARED_PATHS, SLOT_COUNT, tryGit } from './repository.ts';

export function writeToken(path: string, slot: number, token: string) {
  const create = `mkdir -p '${dirname(path)}'; printf '${formatFile(path).replaceAll('\n', '\\n')}' >'${path}'`;
  return `[ -e '${path}' ] || { ${create}; }; sed -i 's/^slot${slot} [a-z0-9-]*/slot${slot} ${token}/' '${path}'`;
}

/** A shell command that changes files as `author`. */
function pickEdit(model: Model, author: string): string {
  const { random } = model;
  const pickPath = () => random.pick(OTHER_PATHS);
  const edit = (path: string) =>
    writeToken(path, 1 + random.below(SLOT_COUNT - 1), createToken(model, author));
  const editIgnored = () => {
    const path = random.pick(['data/x.csv', 'data/target/y.csv', 'src/debug.log']);
    return `mkdir -p ${dirname(path)}; echo ignored-${++model.clock} >${path}`;
  };
  const edits = [
    ...Array(4).fill(() => edit(random.pick(SHARED_PATHS))),
    ...Array(4).fill(() => edit(pickPath())),
    () => `rm -f '${pickPath()}'`,
    () => `git mv a.txt moved-${++model.clock}.txt`,
    () => `(umask 077; ${edit('keys/private.txt')})`,
    () => `${edit(pickPath())}; git add -A`,
    () => 'rm -rf keys',
    editIgnored,
  ];
  return random.pick(edits)();
}

function pickTurnCommand(model: Model, session: ModelSession): string {
  const { random } = model;
  if (!random.oneIn(3)) return pickEdit(model, session.name);
  const commit = 'git add -A; git commit -qm Work';
  const upstream = session.cwd === model.root ? 'side' : 'main';
  return random.pick([
    commit,
    `${commit}; git merge -q --no-edit ${upstream} || git merge --abort`,
    `git merge -q --no-edit ${upstream} || git merge --abort`,
    session.cwd === model.root
      ? 'git switch -q side'
      : `${commit}; git rebase -q main || git rebase --abort`,
    '[ -e datasets ] || mv data datasets',
    `mkdir locked && ${writeToken('locked/f.txt', 1, createToken(model, session.name))}; chmod 555 locked`,
  ]);
}

export async function runTurn(model: Model, session: ModelSession) {
  const { random, host } = model;
  const message = { id: randomUUID(), clock: model.clock };
  const commands = Array.from({ length: 1 + random.below(3) }, () =>
    pickTurnCommand(model, session),
  );
  const isKilled = random.oneIn(25);
  const script = commands.join('\n');
  model.log.push(`turn ${message.id} of ${session.name}${isKilled ? ', killed' : ''}:\n${script}`);
  const { error } = await host.tryCall('runTurn', {
    id: session.id,
    messageId: message.id,
    script,
    isKilled,
  });
  if (error) throw new Error(`The turn failed: ${error}`);
  session.messages.push(message);
  model.count(isKilled ? 'turns killed' : 'turns');
}

export function runUserCommand(model: Model, { cwd }: ModelSession) {
  const { random, root } = model;
  const others = ['git add -A; git commit -qm Mine', 'chmod u+w locked'];
  if (cwd === root) others.push('git switch -q side', 'git switch -q main', 'git switch -q main');
  const script = random.oneIn(3) ? random.pick(others) : pickEdit(model, 'user');
  model.log.push(`user in ${cwd}: ${script}`);
  execFileSync('sh', ['-c', `${script}\ntrue`], { cwd, stdio: 'ignore' });
  model.count("user's commands");
}

/** Commits to the branch of the main checkout, as a pull would. */
export function commitAsOtherAuthor(model: Model) {
  const { random, root } = model;
  const path = random.oneIn(3) ? `team${model.clock}.txt` : random.pick(SHARED_PATHS);
  const isClean = !existsSync(join(root, path)) || runGit(root, 'status', '--short', path) === '';
  if (!isClean) return;
  const token = createToken(model, 'team');
  execFileSync('sh', ['-ec', `${writeToken(path, 0, token)}; git add ${path}`], {
    cwd: root,
    stdio: 'ignore',
  });
  const { status, stderr } = tryGit(root, 'commit', '--quiet', '--message=Team', path);
  if (status !== 0) throw new Error(`Another author could not commit: ${stderr}`);
  model.teamCommits.push({ commit: runGit(root, 'rev-parse', 'HEAD'), path, token });
  model.log.push(`another author commits ${token} in ${path}`);
  model.count("other authors' commits");
}
