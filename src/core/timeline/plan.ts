import type { Todo, Tool } from '../../contract/items.ts';
import { asNumber, asText } from '../json.ts';

function statusOf(value: unknown, otherwise: Todo['status']): Todo['status'] {
  return value === 'pending' || value === 'in_progress' || value === 'completed'
    ? value
    : otherwise;
}

/** The to-do list after a tool call that succeeded; the same list if the call is not about it. */
export function planAfter(plan: Todo[], { name, input }: Tool, taskId: string | undefined): Todo[] {
  if (name === 'TodoWrite' && Array.isArray(input.todos)) {
    return input.todos.map((todo: { content?: unknown; status?: unknown } | null, index) => ({
      id: String(index + 1),
      text: asText(todo?.content) ?? '',
      status: statusOf(todo?.status, 'pending'),
    }));
  }
  if (name === 'TaskCreate' && taskId !== undefined) {
    const finished = plan.every((todo) => todo.status === 'completed');
    const kept = finished ? [] : plan.filter((todo) => todo.id !== taskId);
    return [...kept, { id: taskId, text: asText(input.subject) ?? '', status: 'pending' }];
  }
  if (name !== 'TaskUpdate') return plan;
  return plan.flatMap((todo) => {
    if (todo.id !== String(asText(input.taskId) ?? asNumber(input.taskId))) return [todo];
    if (input.status === 'deleted') return [];
    const text = typeof input.subject === 'string' ? input.subject : todo.text;
    return [{ ...todo, text, status: statusOf(input.status, todo.status) }];
  });
}
