import type { Facts } from '../../core/transcript-summary.ts';

/** From the host. A transcript with no path is gone. */
export interface IndexOrder {
  serial: number;
  transcripts: { name: string; path?: string; size: number }[];
}

/** From the indexer. */
export interface IndexReport {
  /** Every order up to this one is committed. */
  finished: number;
  bytesLeft: number;
  titles: [name: string, titles: Facts][];
}

/** The indexer's exit code when the disk is full. What it has committed is sound. */
export const NO_ROOM = 28;
