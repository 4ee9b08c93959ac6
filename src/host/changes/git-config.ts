// Overrides of a repository's git configuration.
import { devNull } from 'node:os';
import { join } from 'node:path';
import { paths } from '../../node/paths.ts';
import { findOnPath } from '../../node/programs.ts';

export type ConfigEntry = [key: string, value: string];

/** Holds what git and git-lfs write while Ropewalk only reads a repository. */
export const SCRATCH_DIRECTORY = join(paths.cache, 'changes');

const GIT_CRYPT_CLEAN_KEY = /^filter\.git-crypt(?:-([\w-]+))?\.clean$/;

/** Uses environment variables, since `-c` cannot name a key that contains an equals sign. */
export function toConfigEnvironment(entries: ConfigEntry[]): NodeJS.ProcessEnv {
  const offset = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const env: NodeJS.ProcessEnv = { GIT_CONFIG_COUNT: String(offset + entries.length) };
  for (const [index, [key, value]] of entries.entries()) {
    env[`GIT_CONFIG_KEY_${offset + index}`] = key;
    env[`GIT_CONFIG_VALUE_${offset + index}`] = value;
  }
  return env;
}

function getLfsFilter(keys: string[]): ConfigEntry[] {
  // An LFS extension is a program that the configuration names, and git-lfs would run it.
  const hasExtension = keys.some((key) => key.startsWith('lfs.extension.'));
  const isConfigured = keys.some((key) => key.startsWith('filter.lfs.'));
  if (!isConfigured || hasExtension || !findOnPath('git-lfs')) return [];
  return [
    // With `--skip` it downloads nothing, so it starts no transfer agent or credential helper.
    ['filter.lfs.process', 'git-lfs filter-process --skip'],
    ['lfs.storage', join(SCRATCH_DIRECTORY, 'lfs')],
    // If this is unset, git-lfs writes it to the repository's configuration.
    ['lfs.repositoryformatversion', '0'],
  ];
}

function getGitCryptFilters(keys: string[]): ConfigEntry[] {
  return keys.flatMap((key): ConfigEntry[] => {
    const match = GIT_CRYPT_CLEAN_KEY.exec(key);
    return match ? [[key, `git-crypt clean${match[1] ? ` --key-name=${match[1]}` : ''}`]] : [];
  });
}

/**
 * An environment in which git runs no command that `config` names. Without their clean filters,
 * unchanged LFS and git-crypt files compare as modified, so those two run, from `PATH` and with
 * fixed arguments.
 */
export function createInspectionEnvironment(config: Map<string, string>): NodeJS.ProcessEnv {
  const keys = [...config.keys()];
  return {
    ...toConfigEnvironment([
      ['core.hooksPath', devNull],
      // A copy of a split index would write its shared part to the repository.
      ['core.splitIndex', 'false'],
      ['core.safecrlf', 'false'],
      ...keys.filter((key) => key.startsWith('filter.')).map((key): ConfigEntry => [key, '']),
      ...getLfsFilter(keys),
      ...getGitCryptFilters(keys),
    ]),
    // A partial clone would fetch missing objects with whatever transport it configures.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '',
  };
}

/** Whether `config` has a clean filter besides the two that inspection runs. */
export const hasDisabledFilter = (config: Map<string, string>): boolean =>
  config
    .keys()
    .some(
      (key) => /^filter\.(?!lfs\.).+\.(clean|process)$/.test(key) && !GIT_CRYPT_CLEAN_KEY.test(key),
    );
