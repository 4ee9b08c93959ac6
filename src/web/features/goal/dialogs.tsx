import { useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import type { Goal } from '../../../contract/goals.ts';
import type { Session } from '../../../contract/sessions.ts';
import { isOpen } from '../../../core/goal/rules.ts';
import { api, requireConnection } from '../../hub.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { confirmOverwrite, FormDialog } from '../../ui/prompts.tsx';
import { withTrust } from '../folders/trust.ts';
import { draftOf, EMPTY_GOAL, goalOf } from './draft.ts';
import { CapFields, CheckField, GoalFields } from './GoalFields.tsx';

interface Props {
  session: Session;
  close: Close;
}

function GoalDialog({ session: { id, host, goal }, close }: Props) {
  const form = useFormDraft(`goal ${id}`, EMPTY_GOAL);
  const draft = form.values;
  const [commandId] = useState(() => crypto.randomUUID());

  async function submit(): Promise<void> {
    const wanted = goalOf(draft);
    if (!wanted?.condition) throw new Error('Say what must hold when the work is done.');
    requireConnection();
    await withTrust(() => untilAnswered(() => api.goals.set({ id, commandId, ...wanted })), host);
  }

  const replaces = isOpen(goal) ? ' It replaces the present goal.' : '';
  return (
    <FormDialog
      title="Set a goal"
      description={`Claude keeps working until it holds.${replaces}`}
      submitLabel="Start"
      draft={form}
      submit={submit}
      close={close}
    >
      <GoalFields draft={draft} onChange={form.change} />
    </FormDialog>
  );
}

/** With twice the cap that it reached. */
function raised(goal: Goal): Goal {
  const { cause, maxCostUsd = 0, maxTurns = 0, maxSeconds = 0 } = goal;
  if (cause === 'cost') return { ...goal, maxCostUsd: maxCostUsd * 2 };
  if (cause === 'turns') return { ...goal, maxTurns: maxTurns * 2 };
  return cause === 'time' ? { ...goal, maxSeconds: maxSeconds * 2 } : goal;
}

function CapsDialog({ session: { id, host }, goal, close }: Props & { goal: Goal }) {
  const form = useFormDraft(`goal caps ${goal.id}`, draftOf(raised(goal)));
  const draft = form.values;

  async function submit(): Promise<void> {
    const { maxCostUsd, maxTurns, maxSeconds } = goalOf(draft) ?? {};
    requireConnection();
    await withTrust(() => api.goals.resume({ id, maxCostUsd, maxTurns, maxSeconds }), host);
  }

  return (
    <FormDialog
      title="Raise the cap"
      description="The goal has reached a cap. Caps count from its start."
      submitLabel="Resume"
      draft={form}
      submit={submit}
      close={close}
    >
      <CapFields draft={draft} onChange={form.change} kept={draftOf(goal)} />
    </FormDialog>
  );
}

function CheckDialog({ session: { id }, goal, close }: Props & { goal: Goal }) {
  const form = useFormDraft(`goal check ${goal.id}`, { check: goal.check ?? '' });
  const { check } = form.values;

  async function submit(): Promise<void> {
    if (form.changes.check === undefined) return;
    requireConnection();
    const latest = (await api.sessions.get({ id })).goal;
    const isOutdated = latest?.id === goal.id && form.conflictsWith({ check: latest.check ?? '' });
    if (isOutdated) await confirmOverwrite('The check');
    await api.goals.setCheck({ id, goalId: goal.id, check: check.trim() || null });
  }

  return (
    <FormDialog
      title="Edit the check"
      description="The goal keeps its verdicts, caps and spend."
      submitLabel="Save"
      draft={form}
      submit={submit}
      close={close}
    >
      <CheckField value={check} onChange={(typed) => form.change({ check: typed })} />
    </FormDialog>
  );
}

export const askForCheck = (session: Session, goal: Goal) =>
  showDialog((close) => <CheckDialog session={session} goal={goal} close={close} />);

export const askForGoal = (session: Session) =>
  showDialog((close) => <GoalDialog session={session} close={close} />);

export const askForCaps = (session: Session, goal: Goal) =>
  showDialog((close) => <CapsDialog session={session} goal={goal} close={close} />);
