import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { type SessionState, STATES } from '../../contract/choices.ts';
import type { UsageRow } from '../../contract/history.ts';
import { folderLabel, projectOf } from '../../core/folder-label.ts';
import { formatAge, formatBytes, formatCost, formatTokens } from '../../core/format.ts';
import { machinePath, splitMachinePath } from '../../core/machine-path.ts';
import { withSender } from '../../core/sender.ts';
import { getLocalTimeZone } from '../../core/time-zones.ts';
import { api } from '../api.ts';
import { shortId } from '../describe.ts';
import { folderOn, hostOption, isHere, type OnHost, warnOfMissing } from '../host-option.ts';
import { numberArgument, print, table, wantsJson } from '../io.ts';

/** The start of that day on this machine's clock, or of the one so many days on. */
const dayArgument = (daysOn: number) => (text: string) => {
  const day = new Date(`${text}T00:00`);
  if (!/^\d{4}-\d\d-\d\d$/.test(text) || Number.isNaN(day.getTime())) {
    throw new InvalidArgumentError('It must be a date such as 2027-01-31.');
  }
  return day.setDate(day.getDate() + daysOn);
};

interface SearchOptions extends OnHost {
  project?: string;
  state?: SessionState;
  from?: number;
  until?: number;
  limit?: number;
}

function projectLabel(project: string): string {
  const { host, path } = splitMachinePath(project);
  return `${host ? `${host}: ` : ''}${folderLabel(path)}`;
}

function describeUsage(rows: UsageRow[], by: 'day' | 'project' | 'model'): string {
  const totals = new Map<string, { tokens: number; cost: number; unpriced: boolean }>();
  for (const row of rows) {
    const key = by === 'project' ? machinePath(row.host, row.project) : row[by];
    const total = totals.get(key) ?? { tokens: 0, cost: 0, unpriced: false };
    total.tokens += row.inputTokens + row.outputTokens + row.cacheReadTokens + row.cacheWriteTokens;
    total.cost += row.costUsd ?? 0;
    total.unpriced ||= row.costUsd === null;
    totals.set(key, total);
  }
  const lines = [...totals].map(([name, { tokens, cost, unpriced }]) => [
    by === 'project' ? projectLabel(name) : name,
    formatTokens(tokens),
    `${formatCost(cost)}${unpriced ? ' and some with no known price' : ''}`,
  ]);
  return rows[0]
    ? table([[by.toUpperCase(), 'TOKENS', 'AT LIST PRICES'], ...lines])
    : 'No usage yet.';
}

/** Every session on the machine: finding, exporting and accounting. */
export function historyCommands(program: Command): void {
  program
    .command('search')
    .description('Find prompts, answers, commands and paths; waits for a running index build')
    .argument('<words...>')
    .option('--project <dir>', "only in that project's sessions")
    .addOption(new Option('--state <state>', 'only in sessions in that state').choices(STATES))
    .option('--from <date>', 'from that day on', dayArgument(0))
    .option('--until <date>', 'up to and with that day', dayArgument(1))
    .option('--limit <n>', 'how many at most; 50 by default', numberArgument)
    .addOption(hostOption('only on that machine'))
    .action(async (words: string[], options: SearchOptions) => {
      const project = options.project && projectOf(folderOn(options.host, options.project));
      const query = words.join(' ');
      const search = { ...options, project, query, wait: true };
      const { hits, next, missing } = await api.history.search(search);
      warnOfMissing(missing);
      const rows = hits.map((hit) => [
        shortId(hit.sessionId),
        formatAge(hit.at, Date.now()),
        withSender(hit.from, hit.snippet),
      ]);
      const more = next ? '\nThere are more; raise --limit, or add a word.' : '';
      print(hits, table(rows) + more || 'Nothing matches.');
    });

  program
    .command('export')
    .description('Print a conversation as Markdown')
    .argument('<id>')
    .option('-o, --output <file>', 'write it to a new file instead')
    .action(async (id: string, { output }: { output?: string }) => {
      const exported = await api.conversation.export({ id });
      if (output === undefined) return print(exported, exported.markdown.trimEnd());
      writeFileSync(output, exported.markdown, { flag: 'wx' });
      print({ file: resolve(output) }, `Wrote ${output}`);
    });

  program
    .command('terminal')
    .description("Continue a session in this terminal, in Claude Code's own interface")
    .argument('<id>')
    .option('--print', 'only print the command')
    .action(async (id: string, options: { print?: boolean }) => {
      const handed = await api.sessions.handOver({ id });
      if (options.print || wantsJson()) return print(handed, handed.command);
      const { host } = await api.sessions.get({ id });
      if (!isHere(host)) return print(handed, `On ${host}, run:\n${handed.command}`);
      const env = { ...process.env, ...handed.env };
      const ran = spawnSync(handed.program, handed.args, {
        cwd: handed.cwd,
        env,
        stdio: 'inherit',
      });
      if (ran.error) throw ran.error;
      process.exitCode = ran.status ?? 1;
    });

  program
    .command('app')
    .description('Bring a session up in the Claude desktop app')
    .argument('<id>')
    .action(async (id: string) => print(await api.sessions.showInApp({ id })));

  program
    .command('usage')
    .description("Tokens and cost, and the plan's limits")
    .option('--days <n>', 'how many, with today', numberArgument, 30)
    .addOption(
      new Option('--by <what>', 'what a row stands for')
        .choices(['day', 'project', 'model'])
        .default('day'),
    )
    .addOption(hostOption('only on that machine'))
    .action(
      async ({ days, by, host }: OnHost & { days: number; by: 'day' | 'project' | 'model' }) => {
        const timeZone = getLocalTimeZone();
        const usage = await api.history.usage({ host, days, timeZone, wait: true });
        warnOfMissing(usage.missing);
        const limits = usage.limits.map(({ window, used, status, resetsAt }) => [
          window.replaceAll('_', ' '),
          used === null ? status : `${Math.round(used * 100)}% used`,
          resetsAt === null ? '' : `resets ${new Date(resetsAt).toLocaleString()}`,
        ]);
        print(usage, `${describeUsage(usage.rows, by)}\n\n${table(limits)}`.trimEnd());
      },
    );

  program
    .command('storage')
    .description('The disk that Ropewalk uses')
    .option('--rebuild-index', 'start building the search index anew')
    .addOption(hostOption())
    .action(async ({ rebuildIndex, host }: OnHost & { rebuildIndex?: boolean }) => {
      if (rebuildIndex) await api.history.rebuildIndex({ host });
      const parts = await api.machine.storage({ host });
      print(
        parts,
        table(parts.map(({ name, bytes, detail }) => [name, formatBytes(bytes), detail])),
      );
    });
}
