import type { PlanLimit, UsageRow } from '../../contract/history.ts';
import { DAY_MS } from '../../core/format.ts';
import { costOf } from '../../core/prices.ts';
import type { Database } from '../../node/database.ts';
import { badRequest } from '../../node/errors.ts';
import { QUARTER_MS } from './index-format.ts';
import { listUnindexedUsage, type UsageReport } from './usage-reports.ts';

/** Returns the function that gives a time's YYYY-MM-DD. */
function dayIn(timeZone: string | undefined): (at: number) => string {
  try {
    const format = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short' });
    return (at) => format.format(at);
  } catch {
    throw badRequest(`"${timeZone}" is not a time zone. Give one such as Europe/Paris.`);
  }
}

/** Asking for a day is slow, so a run that starts and ends on the same one is not looked into. */
function withDays(quarters: number[], dayOf: (at: number) => string): [number, string][] {
  const [first, last] = [quarters[0], quarters.at(-1)].map((each) =>
    dayOf((each ?? 0) * QUARTER_MS),
  );
  if (first !== undefined && first === last) return quarters.map((quarter) => [quarter, first]);
  const half = quarters.length >> 1;
  return [...withDays(quarters.slice(0, half), dayOf), ...withDays(quarters.slice(half), dayOf)];
}

const getRowKey = ({ day, project, model }: Pick<UsageRow, 'day' | 'project' | 'model'>) =>
  [day, project, model].join('\0');

/** Adds a report's tokens to its row, at list prices like the rest. */
function addReport(rows: Map<string, UsageRow>, day: string, report: UsageReport): void {
  const { project, model, input, output, cacheRead, cacheWrite } = report;
  const key = getRowKey({ day, project, model });
  const row = rows.get(key);
  const costUsd = costOf(model, {
    input_tokens: input,
    output_tokens: output,
    cache_read_input_tokens: cacheRead,
    cache_creation_input_tokens: cacheWrite,
  });
  rows.set(key, {
    day,
    project,
    model,
    inputTokens: (row?.inputTokens ?? 0) + input,
    outputTokens: (row?.outputTokens ?? 0) + output,
    cacheReadTokens: (row?.cacheReadTokens ?? 0) + cacheRead,
    cacheWriteTokens: (row?.cacheWriteTokens ?? 0) + cacheWrite,
    costUsd: costUsd === undefined || row?.costUsd === null ? null : (row?.costUsd ?? 0) + costUsd,
  });
}

export function usageRows(
  db: Database,
  index: Database,
  days: number,
  timeZone: string | undefined,
): UsageRow[] {
  const dayOf = dayIn(timeZone);
  const firstDay = Date.parse(dayOf(Date.now())) - (days - 1) * DAY_MS;
  // Each quarter of an hour's day, so that SQLite can do the sums. A day either side covers any zone.
  const sql = 'SELECT DISTINCT quarter FROM usage WHERE quarter >= ? ORDER BY quarter';
  const quarters = index.all<{ quarter: number }>(
    sql,
    Math.floor((firstDay - DAY_MS) / QUARTER_MS),
  );
  const calendar = withDays(
    quarters.map(({ quarter }) => quarter),
    dayOf,
  ).filter(([, day]) => Date.parse(day) >= firstDay);
  const indexed = index.all<UsageRow>(
    `SELECT value ->> 1 AS day, project, model, sum(input) AS inputTokens,
       sum(output) AS outputTokens, sum(cache_read) AS cacheReadTokens,
       sum(cache_write) AS cacheWriteTokens, sum(cost) AS costUsd
     FROM json_each(?) CROSS JOIN usage ON quarter = value ->> 0
     GROUP BY day, project, model`,
    JSON.stringify(calendar),
  );
  const rows = new Map(indexed.map((row) => [getRowKey(row), row]));
  for (const report of listUnindexedUsage(db, index, firstDay - DAY_MS)) {
    const day = dayOf(report.at);
    if (Date.parse(day) >= firstDay) addReport(rows, day, report);
  }
  return [...rows].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, row]) => row);
}

export function savePlanLimit(db: Database, limit: PlanLimit): void {
  db.run('INSERT OR REPLACE INTO plan_limits VALUES (?, ?)', limit.window, JSON.stringify(limit));
}

/** A report on a window that has been reset since says nothing about now. */
export function planLimits(db: Database): PlanLimit[] {
  return db
    .all<{ report: string }>('SELECT report FROM plan_limits ORDER BY name')
    .map(({ report }) => JSON.parse(report) as PlanLimit)
    .filter(({ resetsAt, reportedAt }) => (resetsAt ?? reportedAt + DAY_MS) > Date.now());
}
