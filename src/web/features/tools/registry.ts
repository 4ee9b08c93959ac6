import type { Card } from './card.ts';

const files = import.meta.glob<Card[]>('./cards/*.tsx', { eager: true, import: 'default' });

const CARDS = new Map(
  Object.values(files)
    .flat()
    .flatMap((card) => card.names.map((name) => [name, card] as const)),
);

const ANY_TOOL: Card = { names: [], activity: { done: 'used', doing: 'using', noun: 'tool' } };

export const cardFor = (name: string): Card => CARDS.get(name) ?? ANY_TOOL;
