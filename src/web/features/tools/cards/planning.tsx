import { Markdown } from '../../markdown/Markdown.tsx';
import type { Card } from '../card.ts';

const toDo = { done: 'made', doing: 'making', noun: 'to-do update', minor: true };

export default [
  { names: ['TaskCreate', 'TodoWrite'], activity: toDo },
  {
    names: ['TaskUpdate'],
    activity: toDo,
    describe: ({ taskId, status }) =>
      typeof taskId === 'string' && typeof status === 'string'
        ? `To-do ${taskId} is ${status.replace('_', ' ')}`
        : undefined,
  },
  {
    names: ['AskUserQuestion'],
    activity: { done: 'asked', doing: 'asking', noun: 'question' },
    waiting: 'Waiting for your answer',
  },
  {
    names: ['ExitPlanMode'],
    activity: { done: 'proposed', doing: 'proposing', noun: 'plan' },
    waiting: 'Waiting for your answer to the plan',
    describe: ({ plan }) => (typeof plan === 'string' ? /[^#\s].*/.exec(plan)?.[0] : undefined),
    copies: 'plan',
    view({ plan }) {
      if (typeof plan !== 'string') return undefined;
      const node = (
        <div className="font-sans text-sm">
          <Markdown text={plan} />
        </div>
      );
      return { fields: ['plan'], node };
    },
  },
] satisfies Card[];
