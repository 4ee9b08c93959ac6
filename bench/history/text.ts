import { int, pick, pickSkewed, random, times } from './random.ts';

const words = (text) => text.trim().split(/\s+/);
export const NOUNS = words(`
  request cache session token queue worker schema migration router handler socket stream buffer
  index cursor payload config logger client server account invoice order cart webhook upload
  thumbnail parser scheduler policy tenant metric report snapshot bundle layout dialog sidebar
  editor locale theme ledger gateway replica shard lease digest manifest`);
export const VERBS = words(`
  fix refactor validate retry parse render load flush merge split rename test profile document
  simplify batch paginate encode resolve guard`);
const ADJECTIVES = words(
  'stale slow empty shared nested flaky missing duplicate pending expired optional',
);
const SYLLABLES = words('ka lo mi ren tor vas nu pel shi dor ex qua bri zon fal ut ge hy wo cin');
// A long tail of rare names, so that a full-text index sees a realistic vocabulary.
const RARE = times(30_000, () => times(int(2, 4), () => pick(SYLLABLES)).join(''));

const capitalize = (text) => text[0].toUpperCase() + text.slice(1);
export const noun = () => pickSkewed(NOUNS, 1.5);
const rare = () => pickSkewed(RARE, 3);
const identifier = () => pick(VERBS) + capitalize(random() < 0.4 ? rare() : noun());
const thing = () => `${pick(ADJECTIVES)} ${noun()}`;
export const FILES = NOUNS.slice(0, 12).map((name) => `src/${name}.ts`);

const SENTENCES = [
  () => `The ${noun()} keeps a ${thing()} around after \`${identifier()}\` returns.`,
  () => `We should ${pick(VERBS)} the ${thing()} before the ${noun()} sees it.`,
  () => `That explains why the ${rare()} ${noun()} looks **${pick(ADJECTIVES)}** under load.`,
  () =>
    `\`${pick(FILES)}\` calls \`${identifier()}()\` once per ${noun()}, about ${int(2, 900)} times a second.`,
  () =>
    `If the ${noun()} is ${pick(ADJECTIVES)}, it is safer to ${pick(VERBS)} it first — nothing else depends on it.`,
];
export const sentence = () => pick(SENTENCES)();
export const paragraph = () => times(int(1, 4), sentence).join(' ');
export const task = () => `${capitalize(pick(VERBS))} the ${thing()} in ${rare()}`;

const STATEMENTS = [
  () => `  const ${noun()} = await ${identifier()}(${noun()}, { limit: ${int(1, 500)} });`,
  () => `  if (!${noun()}.${rare()}) throw new Error('${thing()}');`,
  () => `  ${noun()}.set(${noun()}.id, ${identifier()}(${rare()}));`,
  () => `  // ${capitalize(pick(VERBS))} the ${thing()} first.`,
  () => `  for (const item of ${noun()}s) ${identifier()}(item);`,
];
export const statement = () => pick(STATEMENTS)();
export const code = (n) => [
  `export async function ${identifier()}(${noun()}: ${capitalize(noun())}) {`,
  ...times(n, statement),
  '}',
];

const MARKDOWN_BLOCKS = [
  paragraph,
  () => `## ${task()}\n\n${paragraph()}`,
  () => times(int(2, 5), () => `- ${sentence()}`).join('\n'),
  () => ['```ts', ...code(int(3, 18)), '```'].join('\n'),
  () => ['```bash', `npm test -- ${noun()}`, '```'].join('\n'),
  () =>
    [
      '| Case | ms |',
      '| --- | ---: |',
      ...times(int(2, 5), () => `| ${thing()} | ${int(1, 900)} |`),
    ].join('\n'),
];
export const markdown = () =>
  [paragraph(), ...times(int(1, 5), () => pick(MARKDOWN_BLOCKS)())].join('\n\n');
