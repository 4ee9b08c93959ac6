import { useCallback, useMemo, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import type { Task } from '../../../contract/insights.ts';
import type { Session } from '../../../contract/sessions.ts';
import type { ConversationView } from '../../../core/conversation-view.ts';
import { plural } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { useConversation, useFollowedConversation } from '../conversation/store.ts';
import { TranscriptContext } from '../transcript/context.ts';
import { itemRows } from '../transcript/fold.ts';
import { RowView } from '../transcript/RowView.tsx';
import { Tail } from '../transcript/Tail.tsx';
import { joinSteps, stepsOf } from './steps.ts';

const SHOWN_AT_FIRST = 100;

function useSteps(id: string, callId: string) {
  const refusal = useFollowedConversation(id);
  const live = useConversation(
    id,
    useShallow(({ items }: ConversationView) => stepsOf(callId, items)),
  );
  // The conversation in memory is only its end, which can begin after the call.
  const lacksCall = useConversation(id, ({ items }) => !items.some((item) => item.id === callId));
  const { value: stored, error } = useAnswer(
    useCallback(async () => {
      if (!lacksCall) return [];
      return stepsOf(callId, (await api.conversation.around({ id, itemId: callId })).items);
    }, [id, callId, lacksCall]),
  );
  return { steps: live && joinSteps(stored ?? [], live), error: refusal ?? error };
}

interface Props {
  session: Session;
  task: Task;
  callId: string;
}

export function AgentSteps({ session: { id: sessionId, cwd }, task, callId }: Props) {
  const { steps, error } = useSteps(sessionId, callId);
  const [most, setMost] = useState(SHOWN_AT_FIRST);
  const facts = useMemo(() => ({ sessionId, cwd, mode: 'normal' as const }), [sessionId, cwd]);
  const rows = itemRows(steps ?? []);
  const none = task.status === 'running' ? 'No steps yet.' : 'No steps.';
  return (
    <Tail label={`Steps of ${task.description}`}>
      {rows.length > most && (
        <Button size="sm" variant="ghost" onClick={() => setMost(Number.POSITIVE_INFINITY)}>
          Show {plural(rows.length - most, 'earlier step')}
        </Button>
      )}
      <TranscriptContext value={facts}>
        {rows.slice(-most).map((row) => (
          <RowView key={row.key} row={row} />
        ))}
      </TranscriptContext>
      <div className="text-xs leading-5 text-muted">
        {rows.length === 0 && error === undefined && (steps ? none : 'Loading…')}
        <Failure>{error}</Failure>
      </div>
    </Tail>
  );
}
