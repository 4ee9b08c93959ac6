import type { Language } from './languages.ts';

export type Span = { text: string; role: string };

/** Colours `lines`, which replace the block's lines from the one numbered `from` on. */
export interface ColourRequest {
  block: number;
  language: Language;
  from: number;
  lines: string[];
}

export type WorkerRequest = ColourRequest | { forget: number };

export interface ColourReply {
  block: number;
  /** Missing if the grammar failed to load or to run. */
  lines?: Span[][];
}
