// Transcripts with every kind of record that Ropewalk reads, and ways to damage them.
import * as fc from 'fast-check';

const IMAGE = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'AAAA' } };
const USAGE = {
  input_tokens: 9,
  output_tokens: 9,
  cache_creation: { ephemeral_1h_input_tokens: 1 },
};

const user = (content: unknown, more = {}) => ({ type: 'user', message: { content }, ...more });
const assistant = (id: string, block: object) => ({
  type: 'assistant',
  message: {
    id,
    model: 'claude-sonnet-5-6',
    content: [block],
    stop_reason: 'end_turn',
    usage: USAGE,
  },
});
const tool = (id: string, name: string, input: object, toolUseResult = {}) => [
  assistant(id, { type: 'tool_use', id, name, input }),
  user([{ type: 'tool_result', tool_use_id: id, content: [{ type: 'text', text: 'é' }, IMAGE] }], {
    toolUseResult,
  }),
];

/** Each takes a word that no other part of the transcript has. */
const STEPS: ((word: string) => object[])[] = [
  (word) => [user(`Café ${word}`)],
  (word) => [user([{ type: 'text', text: `<ide_selection>x</ide_selection> ${word}` }, IMAGE])],
  (word) => [user(`<command-name>/x</command-name><command-args>${word}</command-args>`)],
  (word) => [user(`<bash-input>${word}</bash-input>`), user('<bash-stdout>x</bash-stdout>')],
  (word) => [assistant(word, { type: 'text', text: `😀 ${word}` })],
  (word) => [assistant(word, { type: 'thinking', thinking: word })],
  (word) => tool(word, 'Bash', { command: word }, { persistedOutputSize: 99_000 }),
  (word) =>
    tool(
      word,
      'Edit',
      { file_path: word },
      { structuredPatch: [{ oldStart: 1, newStart: 1, lines: ['+x'] }] },
    ),
  (word) => tool(word, 'TodoWrite', { todos: [{ content: word, status: 'pending' }] }),
  (word) => [
    ...tool(word, 'TaskCreate', { subject: word }, { task: { id: '1' } }),
    ...tool(`${word}b`, 'TaskUpdate', { taskId: '1', status: 'completed' }),
  ],
  (word) => [
    ...tool(word, 'Agent', { prompt: word }, { status: 'async_launched', agentId: 'a' }),
    user(word, { isSidechain: true }),
    user(
      `<task-notification><tool-use-id>${word}</tool-use-id><status>completed</status></task-notification>`,
    ),
  ],
  (word) => [
    { type: 'attachment', attachment: { type: 'queued_command', prompt: word, source_uuid: word } },
  ],
  (word) => [
    {
      type: 'system',
      subtype: 'api_error',
      error: { formatted: word },
      retryInMs: 5,
      retryAttempt: 1,
    },
  ],
  (word) => [{ type: 'system', subtype: 'compact_boundary', content: word, level: 'info' }],
  (word) => [{ type: 'custom-title', customTitle: word }],
];

const PLACE = {
  timestamp: '2030-01-01T00:00:00Z',
  cwd: '/project',
  sessionId: 's',
  gitBranch: 'main',
  entrypoint: 'cli',
};

/** One unbroken chain. */
export const soundRecords = fc
  .array(fc.nat(STEPS.length - 1), { minLength: 1, maxLength: 12, size: 'max' })
  .map((steps) => steps.flatMap((step, index) => STEPS[step](`word${index}x`)))
  .map((records) =>
    records.map((record, index) => ({
      parentUuid: index === 0 ? null : `u${index - 1}`,
      uuid: `u${index}`,
      ...PLACE,
      ...record,
    })),
  );

/** As JSON, since not all of them survive being parsed and printed. */
const ODD_VALUES = [
  ...'null true 0 -1 1.5 1e999 "" [] {} [null] [{}] "__proto__" "\\ud800" "\\u0000"'.split(' '),
  '{"toString":1,"valueOf":1}',
  '[{"toString":1}]',
  '"+275760-09-13T00:00:00Z"',
  `"${'x'.repeat(300_000)}"`,
  `${'['.repeat(20_000)}${']'.repeat(20_000)}`,
];
const MARK = 'ODD VALUE';

function fieldsOf(value: unknown): [object, string][] {
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) => [[value, key], ...fieldsOf(each)]);
}

type Damage = (record: object) => Buffer;
const lineOf = (record: object) => Buffer.from(JSON.stringify(record));

const mistyped = fc.tuple(fc.nat(), fc.nat(ODD_VALUES.length - 1)).map(
  ([field, odd]): Damage =>
    (record) => {
      const copy = structuredClone(record);
      const fields = fieldsOf(copy);
      const [holder, key] = fields[field % fields.length];
      holder[key] = MARK;
      return Buffer.from(JSON.stringify(copy).replace(`"${MARK}"`, ODD_VALUES[odd]));
    },
);

const cutShort = fc.nat().map(
  (at): Damage =>
    (record) => {
      const line = lineOf(record);
      return line.subarray(0, at % line.length);
    },
);

/** Bytes that are no UTF-8, or that end a line, in the middle of it. */
const garbled = fc.tuple(fc.nat(), fc.constantFrom(0, 10, 13, 0x80, 0xc3, 0xff)).map(
  ([at, byte]): Damage =>
    (record) => {
      const line = lineOf(record);
      line[at % line.length] = byte;
      return line;
    },
);

const replaced = fc.constantFrom(...ODD_VALUES).map(
  (json): Damage =>
    () =>
      Buffer.from(json),
);

/** What harms one line, and says nothing of another. */
export const localDamage = fc.oneof(
  { arbitrary: mistyped, weight: 6 },
  cutShort,
  garbled,
  replaced,
);

/** Makes rewinds, cycles, parents that come later, and ids that are there twice. */
export const relinking = fc.tuple(fc.constantFrom('uuid', 'parentUuid'), fc.nat(15)).map(
  ([field, to]): Damage =>
    (record) =>
      lineOf({ ...record, [field]: `u${to}` }),
);

/** A file, and which of the records are in it unharmed. */
export function damagedFile(damage: fc.Arbitrary<Damage>) {
  return fc
    .record({
      records: soundRecords,
      damages: fc.array(fc.tuple(fc.nat(), damage), { maxLength: 6 }),
      start: fc.constantFrom('', '\uFEFF'),
      lineEnd: fc.constantFrom('\n', '\r\n'),
      lostAtEnd: fc.oneof(fc.constant(0), fc.nat(600)),
    })
    .map(({ records, damages, start, lineEnd, lostAtEnd }) => {
      const harm = new Map(damages.map(([at, each]) => [at % records.length, each]));
      const lines = records.map((record, index) =>
        Buffer.concat([(harm.get(index) ?? lineOf)(record), Buffer.from(lineEnd)]),
      );
      const whole = Buffer.concat([Buffer.from(start), ...lines]);
      const bytes = whole.subarray(0, Math.max(0, whole.length - lostAtEnd));
      let end = Buffer.byteLength(start);
      const unharmed = records.filter((_, index) => {
        end += lines[index].length;
        return !harm.has(index) && end <= bytes.length;
      });
      return {
        bytes,
        unharmed,
        [fc.toStringMethod]: () => bytes.toString().replace(/(.)\1{99,}/g, '$1…'),
      };
    });
}
