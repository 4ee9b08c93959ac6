// The guest's end of an import: a pack of the commits that the user's repository lacks.
import { existsSync } from 'node:fs';
import { glob, mkdir, mkdtempDisposable, stat, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { LIMITS } from '../../../contract/limits.ts';
import { toRaw } from '../../sandbox/work/archive.ts';
import { GitRunner, joinLines, negateRevisions } from '../../sandbox/work/git-runner.ts';
import { gitOutput } from '../../sandbox/work/git-stream.ts';
import { describeSource, type Manifest } from '../../sandbox/work/manifest.ts';
import { shortList } from './left-out.ts';
import { WorkSourceFinder } from './work-sources.ts';

/** Where git-lfs runs inside, commits hold only pointers, and the content must be sent too. */
async function findLfsContents(git: GitRunner, revisions: string[], temporaryDirectory: string) {
  const store = join(await git.getGitPath('refs'), '../lfs/objects');
  const contentFiles = (await Array.fromAsync(glob('*/*/*', { cwd: store }))).map((name) =>
    join(store, name),
  );
  if (contentFiles.length === 0) return {};
  const hashFiles = (files: string[], ...flags: string[]) =>
    git.readLines(
      ['hash-object', ...flags, '--no-filters', '--stdin-paths'],
      toRaw(joinLines(files)),
    );
  const pointerFiles = contentFiles.map((file) => join(temporaryDirectory, basename(file)));
  for (const file of contentFiles) {
    const { size } = await stat(file);
    const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${basename(file)}\nsize ${size}\n`;
    await writeFile(join(temporaryDirectory, basename(file)), pointer);
  }
  const listArgs = ['rev-list', '--objects', '--no-object-names', '--stdin'];
  const newObjects = new Set(await git.readLines(listArgs, joinLines(revisions)));
  const used = (await hashFiles(pointerFiles)).flatMap((pointerId, index) =>
    newObjects.has(pointerId) ? { pointerId, file: contentFiles[index] ?? '' } : [],
  );
  const contentIds = await hashFiles(
    used.map(({ file }) => file),
    '-w',
  );
  return Object.fromEntries(
    used.map(({ pointerId }, index) => [pointerId, contentIds[index] ?? '']),
  );
}

/** Reads the ids of the commits that the outside has from `stream`, and writes the pack to it. */
export async function exportWork(cwd: string, temporaryRoot: string, stream: Duplex) {
  const knownIds = (await text(stream.iterator({ destroyOnReturn: false }))).match(/\w+/g) ?? [];
  if (!existsSync(join(cwd, '.git'))) {
    throw new Error("The sandbox's folder is not a git repository. Download it instead.");
  }
  await mkdir(temporaryRoot, { recursive: true });
  await using temporary = await mkdtempDisposable(join(temporaryRoot, 'export-'));
  const objectDirectory = join(temporary.path, 'objects');
  await mkdir(objectDirectory);
  const repository = new GitRunner(cwd);
  const git = repository.withObjectDirectory(
    objectDirectory,
    await repository.getGitPath('objects'),
  );

  const finder = new WorkSourceFinder(git, temporary.path);
  const { current, others } = await finder.findSources();
  const surplus = others.splice(LIMITS.importedBranches - 1).map(describeSource);
  const revisions = [
    ...[current, ...others].map(({ snapshot }) => snapshot),
    ...negateRevisions(await git.filterExisting(knownIds)),
  ];
  const lfsContents = await findLfsContents(git, revisions, temporary.path);
  const leftOut = shortList([...finder.nestedWork, ...surplus]);
  const manifest: Manifest = { current, others, lfsContents, leftOut };
  const manifestId = await git.run(
    ['hash-object', '-w', '--stdin'],
    toRaw(JSON.stringify(manifest)),
  );
  const input = joinLines([...revisions, manifestId, ...Object.values(lfsContents)]);
  const pack = gitOutput(['pack-objects', '--quiet', '--revs', '--stdout'], {
    cwd,
    env: git.env,
    input,
  });
  await pipeline(pack, stream, { end: false });
  return { manifestId };
}
