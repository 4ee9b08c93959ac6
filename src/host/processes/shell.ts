import type { Program } from '../../node/platform/types.ts';

/** By its `#!` line, or else in a shell that stops at the first failure. */
export function interpreterFor(script: string, name: string): Program {
  const [program = 'sh', ...flags] = /^#!\s*(.*\S)/.exec(script)?.[1]?.split(/\s+/) ?? ['sh', '-e'];
  return [program, [...flags, '-c', script, name]];
}
