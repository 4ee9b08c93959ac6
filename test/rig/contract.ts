// For tests that walk a whole contract, so that a new procedure is covered by itself.
import { randomUUID } from 'node:crypto';
import { getOpenAPIMeta } from '@orpc/openapi';

/** Every procedure, by its dotted name. `call` makes the call with any client of that contract. */
export function proceduresOf(contract: object) {
  return Object.entries(contract).flatMap(([domain, procedures]) =>
    Object.entries<any>(procedures).map(([name, procedure]) => ({
      name: `${domain}.${name}`,
      route: getOpenAPIMeta(procedure),
      schema: procedure['~orpc'].inputSchemas?.[0],
      call: (client, input, options?) => client[domain][name](input, options),
    })),
  );
}

export const names = (text: string) => text.trim().split(/\s+/);

const each = (fields: string, value: unknown) => names(fields).map((field) => [field, value]);

/** Values for every required field of every procedure. A field's first one that fits is taken. */
const FILLING = [
  ...each(
    `after attachmentId command condition data itemId message name query requestId rule taskId
     terminalId text title body branch mediaType secret trashedId path version page process mod key
     module pane errand sectionId deviceId schedule project prompt childId suggestionId
     thread brief subscriptionId`,
    'x',
  ),
  ...each('messageId chatId tunnelId callId batch', randomUUID()),
  ...each('handle bytes from count entry version seq spendCapUsd', 1),
  ...each('enabled installed on resolved keep isEditing', true),
  ['act', 'look'],
  ['action', 'show'],
  ['address', 'ssh://127.0.0.1:0'],
  ['answer', { type: 'allow' }],
  ['base64', ''],
  ['behavior', 'allow'],
  ['blob', 'a'.repeat(40)],
  ['check', null],
  ['cols', 80],
  ['credential', 'api-key'],
  ['endpoint', 'https://127.0.0.1:0/'],
  ['event', { type: 'post', data: 1 }],
  ['files', [{ path: 'x', version: 'x' }]],
  ['from', 'example:usage-line'],
  ['gesture', { type: 'press' }],
  ['hash', 'a'.repeat(64)],
  ['keys', { p256dh: 'x', auth: 'x' }],
  [
    'layout',
    { tree: 'x', panes: [{ id: 'x', kind: 'x' }], focus: 'x', current: 'x', zoomed: false },
  ],
  ['locally', { cwd: '/none' }],
  ['mode', 'default'],
  ['outcome', 'ok'],
  ['paths', ['x']],
  ['place', { site: 'Pane', instance: 'x', props: {}, viewport: { columns: 80, rows: 24 } }],
  ['release', false],
  ['replaces', null],
  ['reply', { done: true }],
  ['retiring', false],
  ['rows', 24],
  ['scope', 'session'],
  ['scope', 'all'],
  ['sessionIds', []],
  ['source', 'local'],
  ['timeZone', 'UTC'],
  ['to', '/none'],
  ['token', '1:x'],
  ['url', null],
  ['when', { kind: 'manual' }],
] as [string, unknown][];

/** An input that passes the schema, aimed at `target`, so that only a guard can refuse it. */
export function validInput({ name, schema }, target: object) {
  if (!schema) return undefined;
  const input = {};
  const { shape } = schema.shape ? schema : schema.unwrap();
  const misfits = (candidate: object) =>
    schema.safeParse(candidate).error?.issues.map(({ path }) => path[0]) ?? [];
  for (const [field, value] of [...Object.entries(target), ...FILLING]) {
    if (field in input || !(field in shape)) continue;
    const isWanted = field in target || misfits(input).includes(field) || OPTIONAL.has(field);
    if (isWanted && !misfits({ ...input, [field]: value }).includes(field)) input[field] = value;
  }
  const lacking = misfits(input);
  if (lacking.length > 0) throw new Error(`${name} needs a filling for: ${lacking.join(', ')}`);
  return input;
}

/** Without these, a procedure would do nothing that needs guarding. */
const OPTIONAL = new Set(['path', 'text']);
