import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';

const { env } = process;
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    scale: { type: 'string', default: env.HISTORY_SCALE ?? '1' },
    seed: { type: 'string', default: env.HISTORY_SEED ?? '1' },
    rounds: { type: 'string' },
    feature: { type: 'string', default: '' },
    peer: { type: 'boolean', default: false },
    'peer-dir': { type: 'string', default: env.PEER_DIR ?? join(tmpdir(), 'ropewalk-bench-peer') },
    'peer-node': { type: 'string', default: env.PEER_NODE ?? process.execPath },
  },
});

function positive(name: 'scale' | 'seed' | 'rounds'): number {
  const number = Number(values[name]);
  if (!(number > 0)) throw new Error(`--${name} must be a number above 0, not "${values[name]}"`);
  return number;
}

/** Described in docs/development.md. */
export const options = {
  words: positionals,
  scale: positive('scale'),
  seed: positive('seed'),
  rounds: values.rounds === undefined ? undefined : positive('rounds'),
  feature: values.feature,
  peer: values.peer,
  peerDir: resolve(values['peer-dir']),
  peerNode: values['peer-node'],
};
