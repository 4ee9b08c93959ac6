// The part of the user's git settings that goes into a sandbox.
import { webAddress } from './git-address.ts';

export type Settings = [key: string, value: string][];

/** Nothing that names a program or holds a credential. */
const HARMLESS = [
  /^user\.(name|email)$/,
  /^core\.(autocrlf|eol|symlinks|sparsecheckout|sparsecheckoutcone)$/,
  /^extensions\.(objectformat|partialclone)$/,
  /^remote\.[^:]+\.(fetch|promisor|partialclonefilter)$/,
  /^branch\..+\.merge$/,
  /^submodule\.(.+\.)?active$/,
];
const ADDRESS = /^(remote\.[^:]+|submodule\..+)\.url$/;
/** Either a remote's name or an address. */
const UPSTREAM = /^branch\..+\.remote$/;

export const settingOf = (settings: Settings, key: string): string | undefined =>
  settings.findLast(([each]) => each === key)?.[1];

const quote = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

function format(settings: Settings): string {
  const lines = settings.map(([key, value]) => {
    const [section, ...rest] = key.split('.');
    const name = rest.pop();
    const heading = rest.length > 0 ? `${section} ${quote(rest.join('.'))}` : section;
    return `[${heading}]\n\t${name} = ${quote(value)}\n`;
  });
  return lines.join('');
}

/** The harmless ones of `settings`, and all of `extraSettings`. */
export function repositoryConfig(settings: Settings, extraSettings: Settings = []): string {
  const kept = settings.flatMap(([key, value]): Settings => {
    const isAddress = ADDRESS.test(key) || (UPSTREAM.test(key) && value.includes(':'));
    const address = isAddress && webAddress(value);
    if (isAddress) return address ? [[key, address]] : [];
    return UPSTREAM.test(key) || HARMLESS.some((each) => each.test(key)) ? [[key, value]] : [];
  });
  kept.push(...extraSettings);
  const isExtended = kept.some(([key]) => key.startsWith('extensions.'));
  return format([['core.repositoryformatversion', isExtended ? '1' : '0'], ...kept]);
}

const getIdentity = (settings: Settings) => ({
  name: settingOf(settings, 'user.name') || 'Ropewalk',
  email: settingOf(settings, 'user.email') || 'ropewalk@localhost',
});

/** With it `git commit-tree` works even where no identity is configured. */
export function createIdentityEnvironment(settings: Settings): NodeJS.ProcessEnv {
  const { name, email } = getIdentity(settings);
  return {
    GIT_AUTHOR_NAME: name,
    GIT_AUTHOR_EMAIL: email,
    GIT_COMMITTER_NAME: name,
    GIT_COMMITTER_EMAIL: email,
  };
}

/** For every repository inside, so that a commit works in a new one too. */
export const userConfig = (settings: Settings): string =>
  format([
    ['user.name', getIdentity(settings).name],
    ['user.email', getIdentity(settings).email],
    ['init.defaultBranch', settingOf(settings, 'init.defaultbranch') || 'main'],
  ]);

/** Relative to a sandbox's root. */
export const USER_CONFIG = 'home/.gitconfig';
