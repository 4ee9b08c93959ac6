import { fatesIn } from './checks/fates.ts';
import type { Evidence } from './evidence.ts';
import type { Ledger } from './ledger.ts';

function countBy<Value>(values: Value[], nameOf: (value: Value) => string) {
  const groups = [...Map.groupBy(values, nameOf)].sort(([a], [b]) => a.localeCompare(b));
  return Object.fromEntries(groups.map(([name, group]) => [name, group.length]));
}

export function summarise(
  struck: { fault: string; moment: string }[],
  { heard, verdicts, violations }: Ledger,
  evidence: Evidence | undefined,
) {
  const fates = evidence ? fatesIn(evidence) : [];
  const outcomesOf = (prefix: string) =>
    countBy(
      fates.filter(({ token }) => token.startsWith(prefix)),
      ({ outcome }) => outcome,
    );
  const accepted = new Map(
    verdicts.filter((each) => each.isAccepted).map(({ token, type }) => [token, type]),
  );
  const calls = Object.keys(heard).filter((token) => heard[token].call);
  return {
    counts: {
      Faults: countBy(struck, ({ fault }) => fault),
      Moments: countBy(struck, ({ moment }) => moment),
      Messages: outcomesOf('m'),
      'Scheduled runs': outcomesOf('s'),
      Children: outcomesOf('c'),
      Reports: outcomesOf('r'),
      Approvals: countBy(calls, (token) => accepted.get(token) ?? 'cut off'),
      Commands: { ran: evidence?.ran.length ?? 0 },
    },
    violations,
  };
}
