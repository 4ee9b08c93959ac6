import type { UsageRow } from '../../../contract/history.ts';
import { modelName } from '../header/models.ts';
import { ranked } from './totals.ts';

/** A model, or the least used ones together. */
export interface Series {
  name: string;
  colour: string;
  models: string[];
}

// No amber, red or green: those are states.
const COLOURS = [
  'var(--color-working)',
  'light-dark(#3aa6b5, #3a9aa8)',
  'light-dark(#6d3fb8, #c3a6f7)',
  'light-dark(#d277b4, #b8659c)',
];
const OTHERS_COLOUR = 'light-dark(#8d9098, #767a83)';

/** By tokens whatever is shown, so that a model keeps its colour between cost and tokens. */
export function modelSeries(rows: UsageRow[]): Series[] {
  const models = ranked(rows, 'model', 'tokens').map(({ key }) => key);
  const series = COLOURS.flatMap((colour, index) => {
    const model = models[index];
    return model === undefined ? [] : { name: modelName(model), colour, models: [model] };
  });
  const others = models.slice(COLOURS.length);
  if (others.length === 0) return series;
  return [...series, { name: 'Other models', colour: OTHERS_COLOUR, models: others }];
}
