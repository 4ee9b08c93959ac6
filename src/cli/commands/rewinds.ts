import { type Command, Option } from 'commander';
import type { RewindPreview } from '../../contract/rewinds.ts';
import { formatAge, plural } from '../../core/format.ts';
import { api, persistently } from '../api.ts';
import { describeFiles, shortId } from '../describe.ts';
import { print, table } from '../io.ts';

interface RewindOptions {
  to?: string;
  undo?: string | true;
  only?: 'conversation' | 'files';
  restore?: string[];
  restoreAll?: boolean;
  yes?: boolean;
}

function describePreview(preview: RewindPreview, options: RewindOptions): string {
  const { conversation, files, filesProblem, skipped, others, stopsWork } = preview;
  const { only, restore = [], restoreAll } = options;
  const overlaps = preview.overlaps.map(({ path, status, reason }) => {
    const action = status === 'deleted' ? 'deleted' : 'restored';
    return restoreAll || restore.includes(path)
      ? `${path} is ${action}, as you chose. ${reason}`
      : `${path} keeps its other edits, unless you add --restore with its path. ${reason}`;
  });
  const { promptsRemoved = 0, promptsRestored = 0 } = conversation ?? {};
  const ofConversation = [
    promptsRemoved > 0 && `The conversation loses ${plural(promptsRemoved, 'message')} of yours.`,
    promptsRestored > 0 &&
      `The conversation gets ${plural(promptsRestored, 'message')} of yours back.`,
  ].filter((line) => line !== false);
  const ofFiles = filesProblem
    ? [filesProblem]
    : [
        ...(files.length + overlaps.length === 0 ? ['No file changes.'] : []),
        ...(files.length > 0 ? [describeFiles(files)] : []),
        ...preview.mergedPaths.map((path) => `${path} keeps the edits that others made in it.`),
        ...overlaps,
        ...preview.warnings,
        ...skipped.map(({ path, reason }) => `${path} stays as it is. ${reason}`),
        'Ignored files are not covered.',
        ...others.map(({ title }) => `"${title}" works in this folder too; its edits stay.`),
      ];
  return [
    ...(only === 'files' ? [] : ofConversation),
    ...(only === 'conversation' ? [] : ofFiles),
    ...(stopsWork ? ['The work that runs in this session is stopped.'] : []),
  ].join('\n');
}

async function listPoints(id: string): Promise<void> {
  const [points, rewinds] = await Promise.all([
    api.rewinds.points({ id }),
    api.rewinds.list({ id }),
  ]);
  const age = (at: number) => formatAge(at, Date.now());
  const rows = [
    ...points.map(({ itemId, at, text }) => [`--to ${shortId(itemId)}`, age(at), text]),
    ...rewinds.map(({ id, at, summary }) => [`--undo ${shortId(id)}`, age(at), summary]),
  ];
  print({ points, rewinds }, table(rows) || 'The session has no message yet.');
}

async function lastRewind(id: string): Promise<string> {
  const [last] = await api.rewinds.list({ id });
  if (!last) throw new Error('This session has no rewind to undo.');
  return last.id;
}

export function rewindCommands(program: Command): void {
  program
    .command('rewind')
    .description('Take conversation and files back; with no option, list where to')
    .argument('<id>')
    .option('--to <item>', 'go back to just before this message of yours')
    .addOption(new Option('--undo [rewind]', 'undo a rewind; by default the last').conflicts('to'))
    .addOption(
      new Option('--only <what>', 'leave the other as it is').choices(['conversation', 'files']),
    )
    .option('--restore <paths...>', 'restore these files although others changed them too')
    .option('--restore-all', 'the same for every such file')
    .option('--yes', 'do it; without this, only show what would change')
    .action(async (id: string, options: RewindOptions) => {
      const { to, undo, only, restore, restoreAll, yes } = options;
      if (!to && !undo) return listPoints(id);
      const target = { id, to, undo: undo === true ? await lastRewind(id) : undo };
      const preview = await api.rewinds.preview(target);
      const unknownPath = restore?.find(
        (path) => !preview.overlaps.some((each) => each.path === path),
      );
      if (unknownPath !== undefined) {
        throw new Error(
          `--restore names ${unknownPath}, which the preview does not list as changed by others.`,
        );
      }
      const words = describePreview(preview, options);
      if (!yes) {
        print(preview, words);
        throw new Error('Nothing was changed. To go ahead, add --yes.');
      }
      const choice = {
        restorePaths: restore,
        overlaps: restoreAll ? ('restore' as const) : undefined,
      };
      const input = {
        ...target,
        ...choice,
        what: only,
        hash: preview.hash,
        rewindId: crypto.randomUUID(),
      };
      const rewind = await persistently(() => api.rewinds.apply(input));
      const wayBack = `To undo that: ropewalk rewind ${id} --undo ${shortId(rewind.id)} --yes`;
      print(rewind, `${words}\n${rewind.summary}.\n${wayBack}`);
    });
}
