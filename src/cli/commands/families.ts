import type { Command } from 'commander';
import type { Family, Suggestion } from '../../contract/families.ts';
import {
  describeCap,
  getChildStatus,
  inTreeOrder,
  PARALLEL_NOTE,
  tally,
} from '../../core/family.ts';
import { formatCost, oneLine } from '../../core/format.ts';
import { api, persistently } from '../api.ts';
import { nested, shortId } from '../describe.ts';
import { numberArgument, print, table } from '../io.ts';

function describeChildren(family: Family): string {
  const { children, costUsd, atOnce } = family;
  if (children.length === 0) return 'It has started no sessions.';
  const rows = inTreeOrder(children).map(({ member: child, depth }) => [
    shortId(child.id),
    getChildStatus(child),
    formatCost(child.costUsd),
    child.place ? `${child.place.kind} ${child.place.branch ?? child.place.label}` : '',
    nested(oneLine(child.title, 50), depth),
    oneLine(child.detail ?? (child.isOpen ? '' : (child.report?.text ?? '')), 60),
  ]);
  return [
    table([['ID', 'STATE', 'COST', 'WHERE', 'TITLE', 'NEWS'], ...rows]),
    '',
    `${tally(children).join(', ')}. At most ${atOnce} at once.`,
    `${formatCost(costUsd)} in all, this session included. ${PARALLEL_NOTE}`,
    describeCap(family),
  ].join('\n');
}

function describeSuggestions(id: string, suggestions: Suggestion[]): string[] {
  const open = suggestions.filter(({ status }) => status === 'open');
  if (open.length === 0) return [];
  return [
    `\nSuggested (ropewalk family start|dismiss ${shortId(id)} SUGGESTION):`,
    table(open.map((each) => [shortId(each.id), oneLine(each.title, 70)])),
  ];
}

const printFamily = (id: string, family: Family) =>
  print(family, () =>
    [describeChildren(family), ...describeSuggestions(id, family.suggestions)].join('\n'),
  );

/** From the start of its id. */
async function suggestionRef(id: string, start: string) {
  const { suggestions } = await api.families.get({ id });
  const [found, another] = suggestions.filter((each) => start && each.id.startsWith(start));
  if (found && !another) return { id, suggestionId: found.id };
  const many = another ? 'several' : 'none';
  throw new Error(`"${start}" names ${many} of its suggestions. See: ropewalk family ${id}`);
}

export function familyCommands(program: Command): void {
  const family = program
    .command('family')
    .description('Show or stop the sessions that a session started or suggested');

  family
    .command('show', { isDefault: true })
    .description('Its children, their queue and cost, and what it suggests')
    .argument('<id>')
    .action(async (id: string) => printFamily(id, await api.families.get({ id })));

  family
    .command('stop')
    .description('Stop it and all that it started or queued, or only one child')
    .argument('<id>')
    .argument('[child]')
    .action(async (id: string, childId: string | undefined) => {
      const stopping =
        childId === undefined ? api.families.stop({ id }) : api.families.stopChild({ id, childId });
      printFamily(id, await stopping);
    });

  family
    .command('cap')
    .description("Change this family's spend cap; what it stopped goes on")
    .argument('<id>')
    .argument('<dollars>', 'more than 0', numberArgument)
    .action(async (id: string, spendCapUsd: number) =>
      printFamily(id, await api.families.setCap({ id, spendCapUsd })),
    );

  family
    .command('start')
    .description('Start a suggested task')
    .argument('<id>')
    .argument('<suggestion>')
    .action(async (id: string, suggestion: string) => {
      const input = await suggestionRef(id, suggestion);
      const started = await persistently(() => api.families.startSuggestion(input));
      print(started, `Started ${shortId(started.id)}  ${oneLine(started.title, 70)}`);
    });

  family
    .command('dismiss')
    .description('Dismiss a suggested task')
    .argument('<id>')
    .argument('<suggestion>')
    .action(async (id: string, suggestion: string) => {
      const dismissed = await api.families.dismissSuggestion(await suggestionRef(id, suggestion));
      print(dismissed, `Dismissed: ${oneLine(dismissed.title, 70)}`);
    });
}
