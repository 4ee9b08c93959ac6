import { setTimeout as sleep } from 'node:timers/promises';
import { writeTranscript } from '../../test/rig/transcripts.ts';
import { options } from '../options.ts';
import { firstLine, type Row } from '../report.ts';
import { type Bench, PATIENCE_MS } from '../rig.ts';
import { cloudCli } from './cloudcli.ts';
import type { Product } from './product.ts';
import { ropewalk } from './ropewalk.ts';

/** For all rounds of a measure. A page that hangs would never report a timeout of its own. */
const PEER_LIMIT_MS = 5 * PATIENCE_MS;

/** It is given a product that is not running. */
type Measure = (product: Product) => AsyncIterable<Row>;

/** Returns a function that measures Ropewalk, and then with `--peer` CloudCLI in the same world. */
export async function comparing(bench: Bench) {
  const { world } = bench;
  // CloudCLI offers only the folders that have a history.
  writeTranscript(world, { at: 0 });
  const ours = ropewalk(world);
  const peer = options.peer ? await cloudCli(world) : undefined;

  async function run(measure: Measure, product: Product, rows: Row[], limit?: Promise<never>) {
    const collect = async () => {
      for await (const row of measure(product)) rows.push(row);
    };
    try {
      await Promise.race(limit ? [collect(), limit] : [collect()]);
    } finally {
      await bench.closePages();
      await product.stop();
    }
  }

  /** Resolves with why some rows are missing, if any are. */
  async function runPeer(measure: Measure, rows: Row[]): Promise<string | undefined> {
    const limit = sleep(PEER_LIMIT_MS, null, { ref: false }).then(() => {
      throw new Error(`Timeout of ${PEER_LIMIT_MS / 1000} s for all rounds`);
    });
    return run(measure, peer, rows, limit).then(
      () => undefined,
      (error) => `no figure: ${firstLine(error)}`,
    );
  }

  return async function* compare(measure: Measure): AsyncIterable<Row> {
    const [own, theirs]: Row[][] = [[], []];
    await run(measure, ours, own);
    const problem = peer && (await runPeer(measure, theirs));
    yield* own.map((row, index) => ({ ...row, peer: theirs[index]?.value ?? problem }));
  };
}
