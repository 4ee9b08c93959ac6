import type { Evidence } from '../evidence.ts';

function* problemsOf(token: string, { ran, verdicts }: Evidence, status: string | undefined) {
  const runs = ran.filter((each) => each === token).length;
  const answers = verdicts.filter((each) => each.token === token);
  const accepted = new Set(answers.filter((each) => each.isAccepted).map(({ type }) => type));
  const isAllowed = answers.some(({ type }) => type === 'allow');
  if (runs > 1) yield `ran ${runs} times`;
  if (runs > 0 && (!isAllowed || answers.some(({ isLate }) => isLate)))
    yield 'ran with no approval';
  if (runs > 0 && accepted.has('deny')) yield 'ran though it was denied';
  if (accepted.size > 1) yield 'was both allowed and denied';
  if (runs === 0 && status === 'ok') yield 'is shown as done, but never ran';
  if (runs > 0 && (status === 'denied' || status === 'waiting' || !status)) {
    yield `ran, but is shown as ${status ?? 'nothing'}`;
  }
}

/** No command runs without its approval, or twice, and each is shown as what became of it. */
export function* checkTools(evidence: Evidence) {
  const statuses = new Map(
    evidence.loaded
      .flatMap(({ items }) => items.filter(({ tool }) => tool?.name === 'Bash'))
      .map(({ tool }) => [/echo (\w+) >>/.exec(String(tool.input.command))[1], tool.status]),
  );
  const answered = evidence.verdicts.map(({ token }) => token);
  for (const token of new Set([...evidence.ran, ...answered, ...statuses.keys()])) {
    for (const problem of problemsOf(token, evidence, statuses.get(token))) yield [token, problem];
  }
}
