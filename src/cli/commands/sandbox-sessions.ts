// The `sandbox` commands that act on one session.
import { createWriteStream, existsSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { Reach, SandboxDetails } from '../../contract/sandboxes.ts';
import { formatAge, formatBytes, orNone, plural } from '../../core/format.ts';
import { splitMachinePath } from '../../core/machine-path.ts';
import { formatImportSummary } from '../../core/sandbox-import.ts';
import { api } from '../api.ts';
import { print, table } from '../io.ts';
import { presetOption } from '../sandbox-options.ts';

function report(details: SandboxDetails): void {
  const { savedAt, refusals, problem } = details;
  const age = savedAt && formatAge(savedAt, Date.now());
  const extras = [
    ['Skills', details.skills],
    ['Plugins', details.plugins],
    ['Connectors', details.connectors],
  ] as const;
  const rows = [
    ['State', `${details.state} (${details.engine})`],
    ['From', details.origin],
    ['Saved', age ? `${age === 'now' ? 'under 1m' : age} ago` : 'not yet'],
    ['Sites', orNone(details.sites)],
    ['Presets', orNone(details.presets)],
    ['Folders', orNone(details.folders)],
    ...extras.flatMap(([label, names]) => (names.length > 0 ? [[label, orNone(names)]] : [])),
    ...refusals.map(({ site, count, reason }) => [
      'Refused',
      `${site}, ${plural(count, 'time')}: ${reason}`,
    ]),
    ...(problem ? [['Problem', problem]] : []),
  ];
  print(details, table(rows));
}

function without<Name extends string>(all: Name[], unwanted: Name[], what: string): Name[] {
  const unknown = unwanted.find((each) => !all.includes(each));
  if (unknown) throw new Error(`${unknown} is not among its ${what}: ${orNone(all)}.`);
  return all.filter((each) => !unwanted.includes(each));
}

const changeReach =
  (isAllowing: boolean) =>
  async (id: string, sites: string[], { preset = [] }: { preset?: Reach['presets'] }) => {
    if (sites.length + preset.length === 0) throw new Error('Name a site, or a --preset.');
    const now = await api.sandboxes.get({ id });
    const change = <Name extends string>(all: Name[], named: Name[], what: string) =>
      isAllowing ? [...new Set([...all, ...named])] : without(all, named, what);
    const reach = {
      sites: change(now.sites, sites, 'sites'),
      presets: change(now.presets, preset, 'presets'),
    };
    report(await api.sandboxes.update({ id, ...reach }));
  };

/** The host reads `~` as its own home. */
const onHost = (folder: string) => (/^[~/]/.test(folder) ? folder : resolve(folder));

async function download(id: string, { output = '.', force }: { output?: string; force?: boolean }) {
  const folder = dirname(resolve(output));
  if (!existsSync(folder)) throw new Error(`There is no folder ${folder}.`);
  let part = await api.sandboxes.download({ id });
  const { fileName, stamp, bytes, warnings = [] } = part;
  const isFolder = statSync(output, { throwIfNoEntry: false })?.isDirectory();
  const file = resolve(isFolder ? join(output, basename(fileName)) : output);
  if (existsSync(file) && !force) throw new Error(`${file} exists. To replace it, add --force.`);
  async function* parts() {
    yield Buffer.from(part.base64, 'base64');
    while (part.next !== null) {
      part = await api.sandboxes.download({ id, stamp, from: part.next });
      yield Buffer.from(part.base64, 'base64');
    }
  }
  const partial = `${file}.${process.pid}.partial`;
  try {
    await pipeline(parts, createWriteStream(partial));
    renameSync(partial, file);
  } finally {
    rmSync(partial, { force: true });
  }
  print(
    { file, bytes, warnings },
    [`Saved ${file} (${formatBytes(bytes)}).`, ...warnings].join('\n'),
  );
}

export function sandboxSessionCommands(sandbox: Command): void {
  const command = (name: string, description: string) =>
    sandbox.command(name).description(description).argument('<id>');

  command('show', "Show a session's sandbox, its sites and what was refused").action(
    async (id: string) => report(await api.sandboxes.get({ id })),
  );

  command('allow', 'Let it reach sites, at once')
    .argument('[site...]', 'example.com, *.example.com or address:port')
    .addOption(presetOption())
    .action(changeReach(true));

  command('deny', 'Take sites away again')
    .argument('[site...]')
    .addOption(presetOption())
    .action(changeReach(false));

  command('connect', 'Let Claude ask for the files of a folder')
    .argument('<folder>', "on the session's host, or as NAME:/path on another")
    .action(async (id: string, folder: string) => {
      const { folders } = await api.sandboxes.get({ id });
      const named = splitMachinePath(folder).host ? folder : onHost(folder);
      report(await api.sandboxes.update({ id, folders: [...new Set([...folders, named])] }));
    });

  command('disconnect', 'Take a folder away again')
    .argument('<folder>')
    .action(async (id: string, folder: string) => {
      const { folders } = await api.sandboxes.get({ id });
      const kept = without(
        folders,
        [folders.includes(folder) ? folder : resolve(folder)],
        'folders',
      );
      report(await api.sandboxes.update({ id, folders: kept }));
    });

  command('reopen', 'Start a fresh sandbox with its saved work').action(async (id: string) =>
    report(await api.sandboxes.reopen({ id })),
  );

  command('branch', 'Put its work on branches of your repository')
    .argument('[name]', 'by default sandbox/ and the start of its id')
    .option('--cwd <dir>', 'the repository; by default the one that it started from')
    .action(async (id: string, name: string | undefined, { cwd }: { cwd?: string }) => {
      const result = await api.sandboxes.bringHome({ id, branch: name, cwd: cwd && onHost(cwd) });
      const { repository, commit, otherBranches = [], leftOut } = result;
      const lines = [
        `${formatImportSummary(result, repository)} (${commit.slice(0, 7)}).`,
        ...otherBranches.map(
          (other) => `Its ${other.source} is on ${other.branch} (${other.commit.slice(0, 7)}).`,
        ),
      ];
      if (leftOut.length > 0) lines.push(`Only a download has the changes in: ${orNone(leftOut)}`);
      print(result, lines.join('\n'));
    });

  command('download', 'Save its folder as a .tar.gz')
    .option('-o, --output <path>', 'a file or folder; by default this folder')
    .option('--force', 'replace a file of that name')
    .action(download);
}
