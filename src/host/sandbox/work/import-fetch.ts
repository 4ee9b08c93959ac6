// Receives a sandbox's commits into a staging directory, and checks and filters them there.
import { createReadStream } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import * as z from 'zod';
import { messageOf } from '../../../core/format.ts';
import { badRequest } from '../../../node/errors.ts';
import { fromRaw } from './archive.ts';
import { CleanFilters } from './clean-filters.ts';
import type { Settings } from './git-config.ts';
import { type GitRunner, joinLines, negateRevisions } from './git-runner.ts';
import { gitOutput } from './git-stream.ts';
import { HistoryRewriter } from './history-rewriter.ts';
import { Manifest, ObjectId, type WorkSource } from './manifest.ts';
import { receive, topOf, type Workplace } from './place.ts';

/** The guest is told this many commits that need not be sent. */
const MAX_KNOWN_COMMITS = 10_000;

export interface FetchedWork extends Omit<Manifest, 'lfsContents'> {
  /** Reads the staged objects and the repository's, and writes only staged ones. */
  staging: GitRunner;
  /** What the repository's refs point to. */
  repositoryTips: string[];
}

/** The objects come as a bare pack, as git before 2.46 checks nothing when it fetches a bundle. */
export async function fetchWork(
  workplace: Workplace,
  checkout: GitRunner,
  settings: Settings,
  temporaryDirectory: string,
): Promise<FetchedWork> {
  const objectDirectory = join(temporaryDirectory, 'objects');
  const packFile = join(temporaryDirectory, 'incoming');
  await mkdir(join(objectDirectory, 'pack'), { recursive: true });
  const staging = checkout.withObjectDirectory(
    objectDirectory,
    await checkout.getGitPath('objects'),
  );
  const repositoryTips = await checkout.readLines(['rev-list', '--all', '--no-walk']);
  const known = await checkout.run(['rev-list', '--all', `--max-count=${MAX_KNOWN_COMMITS}`]);
  const call = workplace.channel.open('work.export', { directory: topOf(workplace) });
  call.stream.end(known);
  const { manifestId } = z.object({ manifestId: ObjectId }).parse(await receive(call, packFile));

  const getRevisions = ({ current, others }: Manifest) => [
    ...[current, ...others]
      .flatMap(({ head, snapshot }) => [snapshot, head ?? snapshot])
      .map((id) => `${id}^{commit}`),
    ...negateRevisions(repositoryTips),
  ];
  let manifest: Manifest;
  try {
    const options = { cwd: staging.cwd, env: staging.env, input: createReadStream(packFile) };
    await buffer(gitOutput(['index-pack', '--stdin', '--strict'], options));
    await rm(packFile);
    const json = fromRaw(await staging.readRaw(['cat-file', 'blob', manifestId]));
    manifest = Manifest.parse(JSON.parse(json));
    const revisions = joinLines(getRevisions(manifest));
    await staging.run(['rev-list', '--quiet', '--objects', '--stdin'], revisions);
  } catch (error) {
    throw badRequest(`git refused the sandbox's commits: ${messageOf(error)}`);
  }

  const { current, others, lfsContents, leftOut } = manifest;
  const filters = new CleanFilters({ checkout, settings, objectDirectory, temporaryDirectory });
  const rewriter = new HistoryRewriter({ staging, filters, appliesAllFilters: true, lfsContents });
  await rewriter.rewrite(getRevisions(manifest));
  const toRewritten = (source: WorkSource): WorkSource => ({
    ...source,
    head: source.head && rewriter.getNewId(source.head),
    snapshot: rewriter.getNewId(source.snapshot),
  });
  const sources = { current: toRewritten(current), others: others.map(toRewritten) };
  return { ...sources, leftOut, staging, repositoryTips };
}
