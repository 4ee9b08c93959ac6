import { type Command, InvalidArgumentError, Option } from 'commander';
import { ENGINES, type EngineName, SITE_PRESETS } from '../contract/choices.ts';
import type { Reach, SandboxWish, Source } from '../contract/sandboxes.ts';
import { collect } from './io.ts';
import { uploadAll } from './uploads.ts';

export interface SandboxOptions {
  sandbox?: boolean;
  repo?: string;
  ref?: string;
  upload?: string[];
  setup?: string;
  engine?: EngineName;
  site?: string[];
  preset?: Reach['presets'];
  skill?: string[];
  plugin?: string[];
  connector?: string[];
}

export const presetOption = (): Option =>
  new Option(
    '--preset <name>',
    `a group of sites: ${SITE_PRESETS.join(', ')} (repeatable)`,
  ).argParser((name, earlier: string[] | undefined) => {
    if (SITE_PRESETS.some((each) => each === name)) return collect(name, earlier);
    throw new InvalidArgumentError(`The presets are ${SITE_PRESETS.join(' and ')}.`);
  });

export const withSandboxOptions = (command: Command): Command =>
  command
    .optionsGroup('In a sandbox:')
    .option('--sandbox', 'work in a sandbox, on a copy of the folder')
    .addOption(new Option('--repo <url>', 'or on a clone of this repository').conflicts('upload'))
    .option('--ref <ref>', 'its branch, tag or commit')
    .option('--upload <path>', 'or on this file or folder (repeatable)', collect)
    .option('--setup <script>', 'a shell script to run in each fresh sandbox')
    .addOption(new Option('--engine <engine>', 'what confines it').choices(ENGINES))
    .option('--site <site>', 'a site that it may reach (repeatable)', collect)
    .addOption(presetOption())
    .option('--skill <name>', 'a skill to copy in (repeatable)', collect)
    .option('--plugin <name>', 'a plugin to copy in (repeatable)', collect)
    .option('--connector <name>', 'a connector to relay (repeatable)', collect)
    .optionsGroup('Options:');

/** A command's options, with those of `withSandboxOptions` gathered into `sandbox`. Uploads the files. */
export async function splitSandbox<Options extends SandboxOptions & { host?: string }>(
  options: Options,
) {
  const { sandbox: isWanted, repo, ref, upload, setup, engine, ...others } = options;
  const { site, preset, skill, plugin, connector, ...rest } = others;
  const given = { repo, ref, upload, setup, engine, site, preset, skill, plugin, connector };
  const [stray] = Object.entries(given).find(([, value]) => value !== undefined) ?? [];
  if (stray && !isWanted) throw new Error(`--${stray} belongs to a sandbox. Add --sandbox.`);
  if (ref !== undefined && repo === undefined) throw new Error('--ref belongs to --repo.');

  let source: Source = { kind: 'folder' };
  if (repo !== undefined) source = { kind: 'git', url: repo, ref };
  if (upload) source = { kind: 'files', files: await uploadAll(upload, options.host) };
  const extras = { skills: skill, plugins: plugin, connectors: connector };
  const wish: SandboxWish = { source, setup, engine, sites: site, presets: preset, ...extras };
  return { ...rest, sandbox: isWanted ? wish : undefined };
}
