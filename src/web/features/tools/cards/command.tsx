import type { Card } from '../card.ts';
import { PlainText } from '../PlainText.tsx';

export default [
  {
    names: ['Bash', 'PowerShell', 'Shell'],
    activity: { done: 'ran', doing: 'running', noun: 'command' },
    summary: 'code',
    copies: 'command',
    view: ({ command }) =>
      typeof command === 'string'
        ? { fields: ['command'], node: <PlainText text={command} /> }
        : undefined,
  },
] satisfies Card[];
