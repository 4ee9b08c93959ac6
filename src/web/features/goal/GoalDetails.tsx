import { useCallback, useState } from 'react';
import type { Goal } from '../../../contract/goals.ts';
import type { CheckResult, Round } from '../../../contract/items.ts';
import type { Session } from '../../../contract/sessions.ts';
import { endingOf } from '../../../core/goal/rules.ts';
import {
  CHECK_UNFINISHED,
  checkWords,
  figuresOf,
  isCheckUnfinished,
  VERDICT_WORDS,
} from '../../../core/goal/words.ts';
import { api } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { useNow } from '../../ui/use-now.ts';
import { getCheckAction } from './actions.ts';

const ENDING_COLORS = { met: 'text-ok', impossible: 'text-danger' };

function Figures({ goal }: { goal: Goal }) {
  const now = useNow(1000, goal.runningSince !== null);
  return (
    <dl className="flex flex-wrap gap-x-5 gap-y-1 tabular-nums">
      {figuresOf(goal, now).map(({ name, used, cap }) => (
        <div key={name}>
          <dt className="text-xs text-muted">{name}</dt>
          <dd>
            {used}
            {cap && <span className="text-muted"> of {cap}</span>}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function Check({ check }: { check: CheckResult }) {
  return (
    <details>
      <summary
        className={cx('cursor-pointer touch:py-2', check.passed ? 'text-ok' : 'text-danger')}
      >
        {checkWords(check)}
      </summary>
      <pre className="mt-1 rounded-md bg-sunken p-2 font-mono text-xs whitespace-pre-wrap">
        {check.output || 'It printed nothing.'}
      </pre>
    </details>
  );
}

/** The last ones stay in view while the next are fetched. */
function useRounds(id: string, { turns }: Goal) {
  const ask = useCallback(async () => (turns > 0 ? api.goals.rounds({ id }) : []), [id, turns]);
  const { value, error } = useAnswer(ask);
  const [rounds, setRounds] = useState(value);
  if (value && value !== rounds) setRounds(value);
  return { rounds, error };
}

function RoundRow({ goal, round }: { goal: Goal; round: Round }) {
  const { number, verdict, reason, check } = round;
  const ending = endingOf(goal, round);
  return (
    <li className="flex gap-2">
      <span className="min-w-4 shrink-0 text-right text-muted tabular-nums">{number}</span>
      <div className="min-w-0 flex-1">
        <p>
          <span className={cx('font-medium', ending && ENDING_COLORS[ending])}>
            {VERDICT_WORDS[verdict]}.
          </span>{' '}
          <span className="text-muted">{reason}</span>
        </p>
        {check && <Check check={check} />}
        {isCheckUnfinished(goal, round) && <p className="text-danger">{CHECK_UNFINISHED}</p>}
      </div>
    </li>
  );
}

function Rounds({ sessionId, goal }: { sessionId: string; goal: Goal }) {
  const { rounds, error } = useRounds(sessionId, goal);
  if (goal.turns === 0) return <p className="text-muted">No verdict yet.</p>;
  if (error) return <p className="text-danger">{error}</p>;
  if (!rounds) return <p className="text-muted">Loading…</p>;
  return (
    <ol aria-label="Verdicts" className="flex flex-col gap-1.5 border-t border-line pt-2">
      {rounds.toReversed().map((round) => (
        <RoundRow key={round.number} goal={goal} round={round} />
      ))}
    </ol>
  );
}

export function GoalDetails({ session, goal }: { session: Session; goal: Goal }) {
  const checkAction = getCheckAction(session);
  return (
    <div className="flex flex-col gap-2 leading-5 wrap-anywhere">
      <p className="whitespace-pre-wrap">{goal.condition}</p>
      <div className="flex flex-wrap items-center gap-x-2 empty:hidden">
        {goal.check && (
          <p className="text-muted">
            Check: <code className="font-mono text-xs text-ink">{goal.check}</code>
          </p>
        )}
        {checkAction && (
          <Button size="sm" onClick={() => attempt(checkAction.run)}>
            {checkAction.label}
          </Button>
        )}
      </div>
      <Figures goal={goal} />
      <Rounds key={goal.id} sessionId={session.id} goal={goal} />
    </div>
  );
}
