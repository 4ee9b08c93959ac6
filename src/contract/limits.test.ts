import { expect, test } from 'vitest';
import * as z from 'zod';
import { apiContract } from './index.ts';

/** Limited in bytes where they are decoded, or as a whole by a rule that JSON Schema cannot state. */
const LIMITED_OTHERWISE = /\.base64$|\.layout\.panes\[\]\.params|\.answer\.values$|\.place\.props$/;

function isLimited(schema): boolean {
  if (schema.type === 'array') return 'maxItems' in schema || 'prefixItems' in schema;
  if (schema.type === 'object') return !schema.propertyNames;
  if (schema.type !== 'string') return true;
  const isShortPattern = /^\^.*\$$/.test(schema.pattern) && !/[*+]|,\}/.test(schema.pattern);
  return isShortPattern || ['maxLength', 'enum', 'const'].some((key) => key in schema);
}

function unlimited(schema, path: string): string[] {
  if (typeof schema !== 'object') return [];
  const parts = [
    ...(schema.anyOf ?? schema.oneOf ?? schema.allOf ?? []).map((each) => [each, path]),
    ...Object.entries(schema.properties ?? {}).map(([name, each]) => [each, `${path}.${name}`]),
    [schema.items, `${path}[]`],
    [schema.additionalProperties, `${path}.*`],
  ];
  const own = isLimited(schema) ? [] : [path];
  return [...own, ...parts.flatMap(([part, name]) => unlimited(part, name))];
}

test('every text and list that the API takes has a limit', () => {
  const inputs = Object.entries(apiContract).flatMap(([domain, procedures]) =>
    Object.entries<any>(procedures).flatMap(
      ([
        name,
        {
          '~orpc': { inputSchemas: [inputSchema = z.null()] = [] },
        },
      ]) =>
        unlimited(
          z.toJSONSchema(inputSchema, { io: 'input', unrepresentable: 'any' }),
          `${domain}.${name}`,
        ),
    ),
  );
  expect(inputs).toContain('messages.upload.base64');
  expect(inputs.filter((path) => !LIMITED_OTHERWISE.test(path))).toEqual([]);
});
