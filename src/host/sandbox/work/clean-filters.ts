// A sandbox has neither the user's git filters nor their keys, so its blobs are filtered outside.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { messageOf } from '../../../core/format.ts';
import { badRequest } from '../../../node/errors.ts';
import { joinPaths } from '../../git/run.ts';
import { fromRaw, type RawPath } from './archive.ts';
import { type Settings, settingOf } from './git-config.ts';
import { GitRunner } from './git-runner.ts';
import { gitOutput } from './git-stream.ts';

/** Matches the driver names of git-crypt, transcrypt, git-agecrypt, sops and the like. */
export const ENCRYPTING_DRIVER = /crypt|sops|secret/i;
const GIT_CRYPT_HEADER = Buffer.from('\0GITCRYPT\0');

/** The `filter` attribute of each of `paths` that has one. */
export async function getFilterDrivers(git: GitRunner, paths: RawPath[], flags: string[] = []) {
  const args = ['check-attr', ...flags, '-z', '--stdin', 'filter'];
  const fields = (await git.readRaw(args, joinPaths(paths))).split('\0');
  const drivers = new Map<RawPath, string>();
  for (const [index, path] of paths.entries()) {
    const driver = fields[index * 3 + 2] ?? '';
    if (!/^(unspecified|unset|set|)$/.test(driver)) drivers.set(path, driver);
  }
  return drivers;
}

/** A blob's content, of any size. */
export const streamBlob = ({ cwd, env }: GitRunner, id: string): AsyncGenerator<Buffer> =>
  gitOutput(['cat-file', 'blob', id], { cwd, env, input: '' });

interface CleanFilterOptions {
  /** The user's checkout, whose configuration defines the filters. */
  checkout: GitRunner;
  settings: Settings;
  /** Filtered blobs are written here. */
  objectDirectory: string;
  temporaryDirectory: string;
}

/** Runs the clean filters of the user's repository, as `git add` there would. */
export class CleanFilters {
  readonly options: CleanFilterOptions;
  readonly #localDrivers = new Map<RawPath, string>();

  constructor(options: CleanFilterOptions) {
    this.options = options;
  }

  /** The filters that the checkout's own attributes name for `paths`. */
  async getLocalDrivers(paths: RawPath[]): Promise<Map<RawPath, string>> {
    const drivers = await getFilterDrivers(this.options.checkout, paths);
    for (const [path, driver] of drivers) this.#localDrivers.set(path, driver);
    return drivers;
  }

  isConfigured(driver: string): boolean {
    const { settings } = this.options;
    return ['clean', 'process'].some((key) => settingOf(settings, `filter.${driver}.${key}`));
  }

  /** Returns the id of the filtered blob; undefined if the content is encrypted already. */
  async clean(driver: string, path: RawPath, openContent: () => AsyncIterable<Buffer>) {
    const { checkout, objectDirectory } = this.options;
    // git expects a clean filter to be idempotent, but git-crypt would encrypt a second time.
    if (await hasGitCryptHeader(openContent())) return undefined;
    if (!this.isConfigured(driver)) {
      throw badRequest(
        `${fromRaw(path)} must be encrypted by the git filter "${driver}", which is not configured in ${checkout.cwd}. Unlock that repository, and try again.`,
      );
    }
    const isLocal = this.#localDrivers.get(path) === driver;
    const { cwd, env } = isLocal ? checkout : await this.#createWorkTree(driver);
    // Without `required`, git stores the unfiltered content if the filter fails.
    const config = ['-c', `filter.${driver}.required=true`, '-c', 'core.safecrlf=false'];
    const output = gitOutput(
      [...config, 'hash-object', '-w', '--stdin', `--path=${fromRaw(path)}`],
      {
        cwd,
        env: { ...env, GIT_OBJECT_DIRECTORY: objectDirectory },
        input: Readable.from(openContent()),
      },
    );
    try {
      return (await text(output)).trim();
    } catch (error) {
      throw badRequest(
        `The git filter "${driver}" failed on ${fromRaw(path)}: ${messageOf(error)}`,
      );
    }
  }

  /** An empty working tree where `driver` applies, for a path that only the sandbox gave it to. */
  async #createWorkTree(driver: string): Promise<GitRunner> {
    const { checkout, temporaryDirectory } = this.options;
    const directory = join(temporaryDirectory, 'work-tree');
    await mkdir(directory, { recursive: true });
    await writeFile(join(directory, '.gitattributes'), `* filter=${driver}\n`);
    return new GitRunner(directory, {
      GIT_DIR: fromRaw(await checkout.run(['rev-parse', '--absolute-git-dir'])),
      GIT_WORK_TREE: directory,
      GIT_INDEX_FILE: join(directory, 'index'),
    });
  }
}

async function hasGitCryptHeader(content: AsyncIterable<Buffer>): Promise<boolean> {
  let start = Buffer.alloc(0);
  for await (const chunk of content) {
    start = Buffer.concat([start, chunk]);
    if (start.length >= GIT_CRYPT_HEADER.length) break;
  }
  return start.subarray(0, GIT_CRYPT_HEADER.length).equals(GIT_CRYPT_HEADER);
}
