// Transcripts omit some model calls: compaction, titles, goal verdicts, side questions. Claude Code's
// totals have them, so what those exceed the indexed calls by is added to the usage figures.
import {
  addTokens,
  combineTokens,
  NO_TOKENS,
  subtractTokens,
  sumTokens,
  type TokenCounts,
} from '../../core/token-counts.ts';
import type { Database } from '../../node/database.ts';

interface ModelTokens extends TokenCounts {
  model: string;
}

/** An increase of the totals of the process that `claudeId` and `startedAt` identify. */
export interface UsageReport extends ModelTokens {
  claudeId: string;
  startedAt: number;
  at: number;
  project: string;
}

export function saveUsageReport(db: Database, report: UsageReport): void {
  const { claudeId, startedAt, at, project, model, input, output, cacheRead, cacheWrite } = report;
  db.run(
    'INSERT INTO usage_reports VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)',
    claudeId,
    startedAt,
    at,
    project,
    // Transcripts name a model without a suffix such as "[1m]".
    model.replace(/\[\w*\]$/, ''),
    input,
    output,
    cacheRead,
    cacheWrite,
  );
}

const TOKEN_SUMS = `sum(input) AS input, sum(output) AS output, sum(cache_read) AS cacheRead,
                    sum(cache_write) AS cacheWrite`;

/** The model with the most tokens. */
function findMainModel(reportsByModel: Map<string, UsageReport[]>): string | undefined {
  const getTotal = ([, reports]: [string, UsageReport[]]) =>
    sumTokens(reports.reduce<TokenCounts>(addTokens, NO_TOKENS));
  return [...reportsByModel].sort((a, b) => getTotal(b) - getTotal(a))[0]?.[0];
}

/** `reports` are one model's in one process, oldest first. `ownsCalls` selects its calls. */
function subtractIndexedCalls(
  index: Database,
  reports: UsageReport[],
  ownsCalls: (model: string) => boolean,
): UsageReport[] {
  const sql = `SELECT model, ${TOKEN_SUMS} FROM calls
               WHERE claude_id = ? AND at > ? AND at <= ? GROUP BY model`;
  let balance = NO_TOKENS;
  const steps = reports.map((report, position) => {
    const since = reports[position - 1]?.at ?? report.startedAt;
    const calls = index.all<ModelTokens>(sql, report.claudeId, since, report.at);
    balance = calls
      .filter(({ model }) => ownsCalls(model))
      .reduce<TokenCounts>(subtractTokens, addTokens(balance, report));
    return { report, balance };
  });
  // A call can be in the transcript before a report has it, so a balance can fall. Take each one's
  // minimum with those that follow, which never falls and ends at the final balance.
  for (const step of steps.toReversed()) {
    balance = combineTokens(balance, step.balance, (a, b) => Math.max(0, Math.min(a, b)));
    step.balance = balance;
  }
  return steps.map((step, position) => ({
    ...step.report,
    ...subtractTokens(step.balance, steps[position - 1]?.balance ?? NO_TOKENS),
  }));
}

/** The reported tokens that no indexed call accounts for, of processes that reported after `since`. */
export function listUnindexedUsage(db: Database, index: Database, since: number): UsageReport[] {
  const reports = db.all<UsageReport>(
    `SELECT claude_id AS claudeId, started_at AS startedAt, at, project, model, ${TOKEN_SUMS}
     FROM usage_reports
     WHERE (claude_id, started_at) IN (SELECT claude_id, started_at FROM usage_reports WHERE at >= ?)
     GROUP BY claude_id, started_at, at, model ORDER BY at`,
    since,
  );
  const byProcess = Map.groupBy(reports, ({ claudeId, startedAt }) => `${claudeId} ${startedAt}`);
  const unindexed = [...byProcess.values()].flatMap((processReports) => {
    const byModel = Map.groupBy(processReports, ({ model }) => model);
    // A gateway or cloud provider can answer under another name than the one that was requested.
    const mainModel = findMainModel(byModel);
    return [...byModel].flatMap(([model, modelReports]) =>
      subtractIndexedCalls(
        index,
        modelReports,
        (name) => model === (byModel.has(name) ? name : mainModel),
      ),
    );
  });
  return unindexed.filter((report) => sumTokens(report) > 0);
}
