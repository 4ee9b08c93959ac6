import type { Card } from '../card.ts';
import { PlainText } from '../PlainText.tsx';

export default [
  {
    names: ['Agent', 'Task'],
    activity: { done: 'ran', doing: 'running', noun: 'subagent' },
    copies: 'prompt',
    view: ({ prompt }) =>
      typeof prompt === 'string'
        ? { fields: ['prompt'], node: <PlainText text={prompt} className="font-sans text-sm" /> }
        : undefined,
  },
  { names: ['Skill'], activity: { done: 'used', doing: 'using', noun: 'skill' } },
] satisfies Card[];
