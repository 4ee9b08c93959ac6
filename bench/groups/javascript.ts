import { writeTranscript } from '../../test/rig/transcripts.ts';
import { comparing } from '../products/compare.ts';
import type { Product } from '../products/product.ts';
import type { Row } from '../report.ts';
import { type Bench, prepareBench } from '../rig.ts';

/** `alone` gets an element of its own once the answer is formatted. */
const CASES = [
  {
    measure: 'JavaScript on the wire to show a conversation',
    text: 'Some **bold**.',
    alone: 'bold',
  },
  {
    measure: '  with the highlighter and the TypeScript grammar',
    text: '```ts\nconst a = 1;\n```',
    alone: 'const',
  },
];

/** The size, as sent, of every script that a first visit fetches, until the network is idle. */
async function kilobytesToShow({ newPage }: Bench, product: Product, id: string, alone: string) {
  const page = await newPage();
  const scripts = new Set<string>();
  page.context().on('response', (response) => {
    if (response.url().endsWith('.js')) scripts.add(response.url());
  });
  await product.visit(page, id);
  await page.getByText(alone, { exact: true }).first().waitFor();
  await page.waitForLoadState('networkidle');

  let bytes = 0;
  for (const url of scripts) {
    // Asked again, since Playwright reports no size for a worker's own script.
    const response = await fetch(url, { headers: { 'accept-encoding': 'br, gzip' } });
    const body = await response.arrayBuffer();
    bytes += Number(response.headers.get('content-length') ?? body.byteLength);
  }
  return bytes / 1000;
}

export default async function* (): AsyncIterable<Row> {
  await using bench = await prepareBench();
  const ids = CASES.map(({ text }) => writeTranscript(bench.world, { turns: [['Show', text]] }).id);
  const compare = await comparing(bench);
  yield* compare(async function* (product) {
    await product.start();
    for (const [index, { measure, alone }] of CASES.entries()) {
      const value = await kilobytesToShow(bench, product, ids[index], alone);
      yield { measure, value, unit: 'kB', target: 250 };
    }
  });
}
