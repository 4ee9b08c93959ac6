import type * as z from 'zod';

type Issue = z.core.$ZodRawIssue;

const TYPE_NAMES: Record<string, string> = {
  array: 'a list',
  boolean: 'true or false',
  int: 'a whole number',
  number: 'a number',
  string: 'text',
};

const FORMAT_NAMES: Record<string, string> = {
  base64: 'base64',
  url: 'a URL',
  uuid: 'a UUID',
};

const UNITS: Record<string, string> = { array: 'items', string: 'characters' };

const formatAlternatives = (values: readonly unknown[]) =>
  `must be ${values.length > 1 ? 'one of ' : ''}${values.map(String).join(', ')}`;

/** Replaces Zod's default messages by predicates, which `core/validation-errors.ts` completes. */
export function getIssueMessage(issue: Issue): string {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return 'must be given';
      return `must be ${TYPE_NAMES[issue.expected] ?? 'an object'}`;
    case 'too_small': {
      const { origin, minimum, inclusive } = issue;
      if (!UNITS[origin]) return `must be ${inclusive ? 'at least' : 'above'} ${minimum}`;
      return minimum === 1 ? 'cannot be empty' : `must have at least ${minimum} ${UNITS[origin]}`;
    }
    case 'too_big': {
      const { origin, maximum, inclusive } = issue;
      if (UNITS[origin]) return `can have at most ${maximum} ${UNITS[origin]}`;
      return `${inclusive ? 'can be at most' : 'must be below'} ${maximum}`;
    }
    case 'invalid_value':
      return formatAlternatives(issue.values);
    case 'invalid_format':
      if (FORMAT_NAMES[issue.format]) return `must be ${FORMAT_NAMES[issue.format]}`;
      return issue.pattern ? `must match ${issue.pattern}` : 'must have a valid format';
    case 'unrecognized_keys':
      return `cannot have the field "${issue.keys[0]}"`;
    default:
      return Array.isArray(issue.options)
        ? formatAlternatives(issue.options)
        : 'must have a valid value';
  }
}
