import type { Card } from '../card.ts';

export default [
  {
    names: ['Read'],
    activity: { done: 'read', doing: 'reading', noun: 'file', byPath: true },
    summary: 'path',
  },
  {
    names: ['Grep', 'Glob'],
    activity: { done: 'searched for', doing: 'searching for', noun: 'pattern' },
    summary: 'code',
  },
  {
    names: ['WebFetch', 'WebSearch'],
    activity: { done: 'made', doing: 'making', noun: 'web request' },
  },
] satisfies Card[];
