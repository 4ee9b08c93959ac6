import { readFileSync, statSync } from 'node:fs';
import type { Command } from 'commander';
import type { Brief, Hint } from '../../contract/briefs.ts';
import { LIMITS } from '../../contract/limits.ts';
import { setupAfter } from '../../core/brief/interview.ts';
import { LABELS } from '../../core/brief/labels.ts';
import { formatAge, oneLine } from '../../core/format.ts';
import { decodeUtf8 } from '../../node/utf8.ts';
import { api, HubError, persistently } from '../api.ts';
import { describeSession, shortId } from '../describe.ts';
import { type GoalOptions, splitGoal, withCheckAndCaps } from '../goal-options.ts';
import { print, table, textArgument } from '../io.ts';
import { type StartOptions, startInput, withStartOptions } from './sessions.ts';

interface Source {
  name?: string;
  file?: string;
  from?: string;
}

type SaveOptions = Source & { replace?: boolean };
type BriefStartOptions = StartOptions & Source & Omit<GoalOptions, 'goal'> & { goal?: boolean };

const FROM = ['--from <id>', 'take the last brief that Claude wrote in this session'] as const;
/** No brief within the limit takes more, whatever its alphabet and line ends. */
const MOST_BYTES = 4 * LIMITS.briefCharacters;

async function readBriefFile(file: string): Promise<string> {
  if (file === '-') return textArgument(file);
  const stat = statSync(file, { throwIfNoEntry: false });
  if (!stat || stat.isDirectory()) throw new Error(`There is no file ${file}.`);
  if (stat.size > MOST_BYTES) {
    throw new Error(`${file} is too long for a brief of ${LIMITS.briefCharacters} characters.`);
  }
  return decodeUtf8(readFileSync(file), file);
}

function assertOne(source: Source, choices: string): void {
  const given = Object.values(source).filter((each) => each !== undefined);
  if (given.length !== 1) throw new Error(`Give one brief: ${choices}.`);
}

const storedBrief = ({ name = '', from }: Source) =>
  from === undefined ? api.briefs.get({ name }) : api.briefs.written({ id: from });

async function briefFrom(source: Source, choices: string): Promise<string | Brief> {
  assertOne(source, choices);
  if (source.file !== undefined) return readBriefFile(source.file);
  return (await storedBrief(source)).brief;
}

function suggestReplacing(error: unknown): never {
  const isTaken = error instanceof HubError && error.data === 'taken';
  throw isTaken ? new Error(`${error.message} To replace it, add --replace.`) : error;
}

const describeHints = (hints: Hint[]) =>
  hints.map(({ part, message }) => `${LABELS[part]}: ${message}`);

function keepingCommands(brief: Command): void {
  brief
    .command('ls', { isDefault: true })
    .description('List the saved briefs')
    .action(async () => {
      const all = await api.briefs.list();
      const rows = all.map(({ name, savedAt, summary }) => [
        oneLine(name, LIMITS.briefNameCharacters),
        formatAge(savedAt, Date.now()),
        oneLine(summary, 70),
      ]);
      print(all, table(rows) || 'No brief is saved. To save one: ropewalk brief save NAME FILE');
    });

  brief
    .command('show')
    .description('Print a brief as Claude would get it')
    .argument('[name]')
    .option(...FROM)
    .action(async (name: string | undefined, { from }: Source) => {
      assertOne({ name, from }, 'a name or --from');
      const found = await storedBrief({ name, from });
      print(found, found.text);
    });

  brief
    .command('save')
    .description('Save a brief under a name')
    .argument('<name>')
    .argument('[file]', '- reads standard input')
    .option(...FROM)
    .option('--replace', 'replace a brief of that name')
    .action(async (name: string, file: string | undefined, options: SaveOptions) => {
      const given = await briefFrom({ file, from: options.from }, 'a file or --from');
      const saved = await api.briefs
        .save({ name, brief: given, replace: options.replace })
        .catch(suggestReplacing);
      print(saved, [`Saved "${saved.name}".`, ...describeHints(saved.hints)].join('\n'));
    });

  brief
    .command('rm')
    .description('Delete a saved brief')
    .argument('<name>')
    .action(async (name: string) => print(await api.briefs.remove({ name })));

  brief
    .command('check')
    .description('Point out a missing or vague finish line, and filler')
    .argument('<file>', '- reads standard input')
    .action(async (file: string) => {
      const checked = await api.briefs.check({ brief: await readBriefFile(file) });
      print(checked, describeHints(checked.hints).join('\n') || 'No hints.');
    });
}

function startingCommands(brief: Command): void {
  withCheckAndCaps(withStartOptions(brief.command('start')))
    .description('Start a session from a brief, and return at once')
    .argument('[name]', 'a saved brief')
    .option('--file <file>', 'or one in a file; - reads standard input')
    .option('--from <id>', "or the last that Claude wrote in this session, in that one's folder")
    .option('--goal', 'make "Done when" the goal')
    .action(async (name: string | undefined, options: BriefStartOptions) => {
      const asGoal = { ...options, goal: options.goal ? 'Done when' : undefined };
      const { file, from, goal, ...setup } = splitGoal(asGoal);
      const given = await briefFrom({ name, file, from }, 'a name, --file or --from');
      const source = from === undefined ? undefined : await api.sessions.get({ id: from });
      const place = source && setup.cwd === undefined && { host: source.host, cwd: source.cwd };
      const input = {
        ...(source && setupAfter(source)),
        ...(await startInput({ addDir: source?.extraDirs, ...place, ...setup })),
        brief: given,
        goal,
      };
      const session = await persistently(() => api.briefs.start(input));
      print(session, describeSession(session));
    });

  withStartOptions(brief.command('interview'))
    .description('Start a session in which Claude asks until it can write the brief')
    .argument('[topic]', 'what you know so far; - reads standard input')
    .action(async (topic: string | undefined, options: StartOptions) => {
      const input = { ...(await startInput(options)), topic: await textArgument(topic ?? '') };
      const session = await persistently(() => api.briefs.interview(input));
      const id = shortId(session.id);
      const next = [
        ['To see its questions:', `ropewalk show ${id} --follow`],
        ['To answer:', `ropewalk answer ${id} TEXT`],
        ['Once it has written the brief:', `ropewalk brief start --from ${id}`],
      ];
      print(session, `${describeSession(session)}\n\n${table(next)}`);
    });
}

export function briefCommands(program: Command): void {
  const brief = program.command('brief').description('Tasks with a finish line, saved or new');
  keepingCommands(brief);
  startingCommands(brief);
}
