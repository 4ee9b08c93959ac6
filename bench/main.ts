// `npm run bench [-- WORD…]` runs the groups whose file name has one of the words, or all of them.
// A group is a file in groups/ whose default export yields its rows.
import { readdirSync, rmSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { bundle } from '../scripts/bundle.ts';
import { options } from './options.ts';
import { installPeer } from './products/cloudcli-install.ts';
import { formatRow, HEADING, type Row } from './report.ts';
import { DIST } from './rig.ts';

const { words, scale, seed } = options;
const all = readdirSync(join(import.meta.dirname, 'groups')).sort();
// The soak takes an hour, and so runs only when named.
const chosen = all.filter((file) =>
  words.length === 0 ? file !== 'soak.ts' : words.some((one) => file.includes(one)),
);
if (chosen.length === 0) {
  const names = all.map((file) => file.replace(/\.ts$/, '')).join(', ');
  console.error(`No group matches "${words.join(' ')}". There are: ${names}`);
  process.exit(1);
}

if (options.peer) installPeer();

try {
  await bundle(DIST);
  console.log(`${cpus().length} × ${cpus()[0]?.model}, Node ${process.version}`);
  console.log(`History: seed ${seed}, scale ${scale}\n\n${HEADING}`);
  for (const file of chosen) {
    const group: { default: () => AsyncIterable<Row> } = await import(`./groups/${file}`);
    for await (const row of group.default()) console.log(formatRow(row));
  }
} finally {
  rmSync(DIST, { recursive: true, force: true });
}
