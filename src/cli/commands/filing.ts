import type { Command } from 'commander';
import type { Section } from '../../contract/sections.ts';
import { formatAge, oneLine } from '../../core/format.ts';
import { api } from '../api.ts';
import { describeSession, describeSessions, shortId } from '../describe.ts';
import { hostOption, isHere, type OnHost, warnOfMissing } from '../host-option.ts';
import { numberArgument, print, table } from '../io.ts';

type Filing = Omit<Parameters<typeof api.sessions.file>[0], 'ids'>;

async function file(ids: string[], filing: Filing): Promise<void> {
  const sessions = await api.sessions.file({ ids, ...filing });
  print(sessions, describeSessions(sessions));
}

async function findSection(name: string): Promise<Section | undefined> {
  const wanted = name.trim().toLowerCase();
  return (await api.sections.list()).find((each) => each.name.toLowerCase() === wanted);
}

async function sectionNamed(name: string): Promise<{ sectionId: string }> {
  const section = await findSection(name);
  if (!section) throw new Error(`There is no section named "${name}".`);
  return { sectionId: section.id };
}

function sectionCommands(section: Command): void {
  section
    .command('ls', { isDefault: true })
    .description('List them')
    .action(async () => {
      const sections = await api.sections.list();
      print(sections, sections.map(({ name }) => name).join('\n') || 'There are no sections.');
    });

  section
    .command('add')
    .description('Make a section if need be, and put sessions in it')
    .argument('<name>')
    .argument('[ids...]')
    .action(async (name: string, ids: string[]) => {
      const made = (await findSection(name)) ?? (await api.sections.create({ name }));
      if (ids.length > 0) await api.sessions.file({ ids, sectionId: made.id });
      print(made);
    });

  section
    .command('unfile')
    .description('Take sessions out of their sections')
    .argument('<ids...>')
    .action((ids: string[]) => file(ids, { sectionId: null }));

  section
    .command('rename')
    .description('Give a section another name')
    .argument('<name>')
    .argument('<new-name>')
    .action(async (old: string, name: string) =>
      print(await api.sections.update({ ...(await sectionNamed(old)), name })),
    );

  section
    .command('move')
    .description('Change its place in the sidebar')
    .argument('<name>')
    .argument('<place>', '1 is the first', numberArgument)
    .action(async (name: string, place: number) => {
      const position = Math.max(place - 1, 0);
      print(await api.sections.update({ ...(await sectionNamed(name)), position }));
    });

  section
    .command('rm')
    .description('Remove a section; its sessions stay')
    .argument('<name>')
    .action(async (name: string) => print(await api.sections.remove(await sectionNamed(name))));
}

function trashCommands(trash: Command): void {
  trash
    .command('ls', { isDefault: true })
    .description('List them')
    .addOption(hostOption('only on that machine'))
    .action(async (on: OnHost) => {
      const all = await api.trash.list(on);
      const asked = on.host === undefined ? (await api.hub.status()).hosts : [];
      warnOfMissing(asked.flatMap(({ name, state }) => (state === 'unreachable' ? name : [])));
      const rows = all.map(({ id, host, deletedAt, label, title }) => [
        shortId(id),
        formatAge(deletedAt, Date.now()),
        `${isHere(host) ? '' : `${host}: `}${oneLine(label, 30)}`,
        oneLine(title, 70),
      ]);
      print(all, table(rows) || 'The trash is empty.');
    });

  trash
    .command('restore')
    .description('Undo a deletion')
    .argument('<id>')
    .addOption(hostOption('if several have it'))
    .action(async (trashedId: string, on: OnHost) => {
      const session = await api.trash.restore({ ...on, trashedId });
      print(session, describeSession(session));
    });

  trash
    .command('empty')
    .description('Remove them for good')
    .addOption(hostOption())
    .action(async (on: OnHost) => print(await api.trash.empty(on)));
}

const FILINGS: [string, string, Filing][] = [
  ['pin', 'Keep sessions at the top, and safe from the 30-day clean-up', { pinned: true }],
  ['unpin', 'Unpin sessions', { pinned: false }],
  ['archive', 'Put sessions out of sight, and end those that run here', { archived: true }],
  ['unarchive', 'Bring archived sessions back', { archived: false }],
];

/** Putting sessions in their places. */
export function filingCommands(program: Command): void {
  for (const [name, description, filing] of FILINGS) {
    program
      .command(name)
      .description(description)
      .argument('<ids...>')
      .action((ids: string[]) => file(ids, filing));
  }

  program
    .command('rm')
    .description('Delete a session; `trash restore` undoes that')
    .argument('<id>')
    .action(async (ref: string) => {
      const { id, waiting } = await api.sessions.get({ id: ref });
      await api.sessions.remove({ id });
      const undo = `Deleted. To undo it: ropewalk trash restore ${shortId(id)}`;
      print({ id }, waiting?.isAll ? 'Its waiting messages are cancelled.' : undo);
    });

  sectionCommands(program.command('section').description("The sidebar's named sections"));
  trashCommands(program.command('trash').description('Deleted sessions'));
}
