import { resolve } from 'node:path';

const [dir, sessions, bigTurns, seed] = process.argv.slice(2);

export const options = {
  dir: resolve(dir),
  sessions: Number(sessions),
  projects: 40,
  bigTurns: Number(bigTurns),
  seed: Number(seed),
};
