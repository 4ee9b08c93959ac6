import { AjvJsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/ajv';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fieldsOf, readForm } from './schema-form.ts';

const COLOURS = ['red', 'green', 'blue'];
const titled = COLOURS.map((value) => ({ const: value, title: value.toUpperCase() }));
const bounds = (low, high) =>
  fc.record({ [low]: fc.nat(2), [high]: fc.integer({ min: 2, max: 4 }) }, { requiredKeys: [] });
const typed = (base, extra, entry) =>
  fc.tuple(
    extra.map((more) => ({ ...base, ...more })),
    entry,
  );
const none = fc.constant({});
const numerals = fc.constantFrom('', ' ', '0', '1', '2.5', '3', '-1', '9', '1e999', 'x');
const colour = fc.constantFrom('', ...COLOURS);

/** A property's schema, and something that a user could enter for it. */
const property = fc.oneof(
  typed({ type: 'string' }, bounds('minLength', 'maxLength'), fc.string({ unit: 'binary' })),
  typed({ type: 'string', format: 'date-time' }, none, fc.constantFrom('', '2027-01-02T03:04')),
  typed({ type: 'number' }, bounds('minimum', 'maximum'), numerals),
  typed({ type: 'integer' }, bounds('minimum', 'maximum'), numerals),
  typed({ type: 'boolean' }, none, fc.boolean()),
  typed({ type: 'string', enum: COLOURS }, none, colour),
  typed({ type: 'string', oneOf: titled }, none, colour),
  typed(
    { type: 'array', items: { anyOf: titled } },
    bounds('minItems', 'maxItems'),
    fc.subarray(COLOURS),
  ),
);

test('what the form accepts, an MCP server’s validator accepts', async () => {
  const validator = new AjvJsonSchemaValidator();
  await fc.assert(
    fc.property(property, fc.boolean(), ([field, entry]: any, required) => {
      const schema = { type: 'object', properties: { field }, required: required ? ['field'] : [] };
      const { values, errors } = readForm(fieldsOf(schema), [entry]);
      fc.pre(!errors.some(Boolean));
      expect(validator.getValidator(schema as any)(values).errorMessage).toBeUndefined();
      expect('field' in values).toBe(required || entry.length !== 0);
    }),
    { numRuns: 300 },
  );
});

test('any JSON at all gives one field for each property', async () => {
  const keys = ['type', 'enum', 'enumNames', 'oneOf', 'items', 'default', 'title', 'format'];
  const words = fc.constantFrom('string', 'array', 'integer', 'boolean', 'date-time');
  const junk = fc.dictionary(fc.constantFrom(...keys), fc.oneof(words, fc.jsonValue()));
  await fc.assert(
    fc.property(fc.dictionary(fc.string(), fc.oneof(junk, fc.jsonValue())), (properties) => {
      const fields = fieldsOf({ properties });
      expect(fields.map(({ name }) => name)).toEqual(Object.keys(properties));
      expect(readForm(fields, []).errors).toHaveLength(fields.length);
    }),
  );
});

test('an untouched form answers with its defaults', () => {
  const properties = {
    name: { type: 'string', default: 'x' },
    when: { type: 'string', format: 'date-time', default: '2027-01-02T03:04:05.000Z' },
    count: { type: 'integer', default: 0 },
    sure: { type: 'boolean', default: true },
    colour: { type: 'string', enum: COLOURS, enumNames: ['R', 'G', 'B'], default: 'green' },
    colours: { type: 'array', items: { type: 'string', enum: COLOURS }, default: ['blue'] },
  };
  const fields = fieldsOf({ properties });
  const defaults = Object.entries(properties).map(([name, field]) => [name, field.default]);
  expect(readForm(fields, []).values).toEqual(Object.fromEntries(defaults));
  expect(fields[4].options.map(({ label }) => label)).toEqual(['R', 'G', 'B']);
});

test.each([
  [{ type: 'string' }, '', 'This is required.'],
  [{ type: 'string', format: 'email' }, 'nobody', 'Enter an email address.'],
  [{ type: 'string', maxLength: 1 }, '😀', undefined],
  [{ type: 'string', minLength: 2 }, '😀', 'Enter at least 2 characters.'],
  [{ type: 'integer' }, '1.5', 'Enter a whole number.'],
  [{ type: 'number', maximum: 3 }, '3', undefined],
  [{ type: 'number', maximum: 3 }, '3.1', 'Enter at most 3.'],
])('%j with %j: %s', (field, entry, error) => {
  const fields = fieldsOf({ properties: { field }, required: ['field'] });
  expect(readForm(fields, [entry]).errors).toEqual([error]);
});
