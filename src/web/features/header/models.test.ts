import { expect, test } from 'vitest';
import { listEfforts, listModels, modelName } from './models.ts';

test.each([
  ['claude-opus-4-5-20251101', 'Opus 4.5'],
  ['claude-sonnet-4-20250514', 'Sonnet 4'],
  ['sonnet[1m]', 'Sonnet 1M'],
  ['default', 'Default'],
  ['local-7', 'local-7'],
  ['us.anthropic.claude-opus-4-5-v1:0', 'us.anthropic.claude-opus-4-5-v1:0'],
])('%s reads %s', (model, name) => {
  expect(modelName(model)).toBe(name);
});

test('a model in use joins the list once, unless the list has it', () => {
  const catalog: any = { models: [{ value: 'opus', resolved: 'claude-opus-4-5' }] };
  const values = (chosen, actual) => listModels(catalog, { chosen, actual }).map((m) => m.value);
  expect(values('opus', 'claude-opus-4-5')).toEqual(['opus']);
  expect(values('opus', 'claude-opus-4-1')).toEqual(['opus', 'claude-opus-4-1']);
  expect(values('mine', 'mine')).toEqual(['opus', 'mine']);
});

test('a model offers its own efforts, by alias, by full name or as the default', () => {
  const catalog: any = {
    models: [
      { value: 'opus', resolved: 'claude-opus-4-5', efforts: ['low', 'high'] },
      { value: 'haiku', resolved: 'claude-haiku-4-5', efforts: [] },
    ],
    defaults: { model: 'opus' },
  };
  expect(listEfforts(catalog, 'haiku')).toEqual([]);
  expect(listEfforts(catalog, 'claude-haiku-4-5')).toEqual([]);
  expect(listEfforts(catalog)).toEqual(['low', 'high']);
  expect(listEfforts(catalog, 'unlisted')).toHaveLength(5);
});
