import * as fc from 'fast-check';

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20270102) });

/** A fuzzer's number of cases. `FUZZ=100` makes it a hundred times as many. */
export const runs = (quick: number) => ({ numRuns: quick * Number(process.env.FUZZ ?? 1) });
