import type { Screening } from './screening.ts';

/** Screened again with each addition, so that a mod recognizes a secret of several lines. */
const OVERLAP_CHARACTERS = 8000;

/** Without an unfinished last line, which could end in part of a secret. */
export const getCompleteLines = (text: string): string =>
  text.slice(0, Math.max(text.lastIndexOf('\n'), text.lastIndexOf('\r')) + 1);

/** Shows the mods a command's output as it grows. */
export class OutputScreener {
  readonly #screening: Screening;
  #screenedLength = 0;

  constructor(screening: Screening) {
    this.#screening = screening;
  }

  /** Returns the prefix of `output` that the mods have seen: all of it, unless their process ended. */
  async screenOutput(output: string): Promise<string> {
    if (output.length <= this.#screenedLength) return output;
    const start = output.lastIndexOf('\n', this.#screenedLength - OVERLAP_CHARACTERS) + 1;
    await this.#screening.screen.shellOutput(output.slice(start));
    if (!this.#screening.hasEnded) {
      this.#screenedLength = Math.max(this.#screenedLength, output.length);
    }
    return output.slice(0, this.#screenedLength);
  }
}
