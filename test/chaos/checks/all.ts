import type { Evidence } from '../evidence.ts';
import type { Violation } from '../ledger.ts';
import { checkClients } from './copies.ts';
import { checkProcesses } from './leftovers.ts';
import { checkMessages } from './messages.ts';
import { checkStates } from './states.ts';
import { checkTools } from './tools.ts';

/** Each yields a subject and what is wrong with it. */
const CHECKS = {
  messages: checkMessages,
  tools: checkTools,
  states: checkStates,
  clients: checkClients,
  processes: checkProcesses,
};

export const violationsIn = (evidence: Evidence): Violation[] =>
  Object.entries(CHECKS).flatMap(([check, find]) =>
    [...find(evidence)].map(([subject, detail]) => ({ check, subject, detail })),
  );
