import { execFile } from 'node:child_process';
import type { Program } from './types.ts';

const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;

interface OutputOptions {
  env?: NodeJS.ProcessEnv;
  /** An exit code besides 0 that is no failure. */
  acceptedExitCode?: number;
}

export function readOutput(program: Program, { env, acceptedExitCode = 0 }: OutputOptions = {}) {
  return new Promise<string>((resolve, reject) => {
    const options = { env, maxBuffer: MAX_OUTPUT_BYTES, windowsHide: true };
    execFile(...program, options, (error, stdout) =>
      error && error.code !== acceptedExitCode ? reject(error) : resolve(stdout),
    );
  });
}

/** The whitespace-separated fields of each non-empty line. */
export const parseRows = (text: string): string[][] =>
  text.split('\n').flatMap((line) => (line.trim() ? [line.trim().split(/\s+/)] : []));
