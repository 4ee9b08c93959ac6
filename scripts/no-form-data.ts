/**
 * Stands in for the global in the bundled programs. The contract has no forms, but oRPC tests every
 * value with `instanceof FormData`, and touching the real one loads all of `fetch`: 9 MB a process.
 */
export class FormData {}
