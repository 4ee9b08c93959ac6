import { options } from './options.ts';

export interface Row {
  measure: string;
  value: number;
  unit: 'ms' | 's' | 'kB' | 'MiB' | '%' | 'x' | '';
  /** The most that it may be. A row without one gives context. */
  target?: number;
  /** How many times as large the peer's figure should be. */
  targetRatio?: number;
  /** The peer's figure, or why there is none. */
  peer?: number | string;
  note?: string;
}

export function percentile(values: number[], percent: number): number {
  const index = Math.floor((values.length * percent) / 100);
  return values.toSorted((a, b) => a - b)[index] ?? Number.NaN;
}

export const median = (values: number[]) => percentile(values, 50);

/** Takes the samples one after another, so that they do not disturb each other. */
export async function repeat<Sample>(
  times: number,
  sample: (round: number) => Promise<Sample>,
): Promise<Sample[]> {
  const samples: Sample[] = [];
  for (let round = 0; round < times; round++) samples.push(await sample(round));
  return samples;
}

/** How often to measure, unless `--rounds` says otherwise. */
export const rounds = (usual: number) => options.rounds ?? usual;

export const firstLine = (error: unknown) => String(error).split('\n')[0];

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const DECIMALS = { ms: 0, kB: 0, MiB: 0, '%': 2, s: 2, x: 2, '': 0 };

const line = (measure: string, cells: string[]) =>
  `${measure.padEnd(68)}${cells.map((cell) => cell.padStart(10)).join('')}`;

const PEER_HEADING = options.peer ? ['CloudCLI', 'Ratio', 'Target', ''] : [];
export const HEADING = line('Measure', ['Result', 'Target', '', ...PEER_HEADING]).trimEnd();

export const amount = (value: number, unit: Row['unit']) =>
  `${value.toFixed(DECIMALS[unit])} ${unit}`;

const verdict = (isMet: boolean) => (isMet ? 'met' : 'MISSED');

function ownCells({ value, unit, target }: Row): string[] {
  if (target === undefined) return [amount(value, unit), '', ''];
  return [amount(value, unit), `${Number(target.toFixed(2))} ${unit}`, verdict(value <= target)];
}

function peerCells({ value, unit, peer, targetRatio }: Row): string[] {
  if (peer === undefined) return [];
  if (typeof peer === 'string') return [`  ${peer}`];
  const ratio = peer / value;
  const cells = [amount(peer, unit), Number.isFinite(ratio) ? `${ratio.toFixed(1)} x` : ''];
  return targetRatio ? [...cells, `${targetRatio} x`, verdict(ratio >= targetRatio)] : cells;
}

export const formatRow = (row: Row) =>
  `${line(row.measure, [...ownCells(row), ...peerCells(row)])}  ${row.note ?? ''}`.trimEnd();
