import { answerTo, openChat } from '../products/chat.ts';
import { comparing } from '../products/compare.ts';
import { leastProduct } from '../products/least.ts';
import type { Product } from '../products/product.ts';
import { median, type Row, repeat, rounds } from '../report.ts';
import { type Bench, prepareBench, whenStreamed } from '../rig.ts';

const ROUNDS = rounds(5);

const CASES = [
  { name: 'new session', figure: 'first', target: 135, targetRatio: 3 },
  { name: 'follow-up', figure: 'followUp', target: 60, targetRatio: 5 },
] as const;

async function* inPage(bench: Bench, product: Product): AsyncIterable<Row> {
  await product.start();
  const runs = await repeat(ROUNDS, async () => {
    const chat = await openChat(bench, product);
    const first = await chat.say('What does this do? 1');
    const followUp = await chat.say('And what is left? 2');
    await chat.close();
    return { first, followUp };
  });
  for (const { name, figure, ...targets } of CASES) {
    const value = median(runs.map((run) => run[figure]));
    yield { measure: `Enter to first text, ${name}`, value, unit: 'ms', ...targets };
  }
}

async function throughApi({ world: { api, project } }: Bench) {
  await api.sessions.prepare({ cwd: project });
  const createdAt = performance.now();
  const { id } = await api.sessions.create({ cwd: project, text: 'Question 1' });
  const first = (await whenStreamed(api, id, answerTo('Question 1'))) - createdAt;
  await api.sessions.wait({ id });

  const answered = whenStreamed(api, id, answerTo('Question 2'));
  const sentAt = performance.now();
  await api.messages.send({ id, text: 'Question 2' });
  const followUp = (await answered) - sentAt;
  await api.sessions.end({ id });
  return { first, followUp };
}

export default async function* (): AsyncIterable<Row> {
  await using bench = await prepareBench(({ prompt }) => answerTo(prompt));
  const compare = await comparing(bench);
  yield* compare((product) => inPage(bench, product));

  await using least = leastProduct(bench.world);
  for await (const { measure, value, unit } of inPage(bench, least)) {
    yield { measure: `The floor: ${measure}`, value, unit };
  }
  await least.stop();

  await bench.world.startHub();
  const runs = await repeat(ROUNDS, () => throughApi(bench));
  for (const { name, figure } of CASES) {
    const value = median(runs.map((run) => run[figure]));
    yield { measure: `Through the API, without a page, ${name}`, value, unit: 'ms' };
  }
}
