// node make.ts CONFIG_DIR SESSIONS BIG_TURNS SEED
// Writes a synthetic history: many sessions of long-tailed sizes, and one huge one. Each ends in a
// word found nowhere else, which corpus.json lists. The same arguments give the same bytes.
import fs from 'node:fs';
import path from 'node:path';
import { options } from './options.ts';
import { chars, int, longTail, pick, pickSkewed, random, times } from './random.ts';
import { code, FILES, markdown, NOUNS, paragraph, task } from './text.ts';
import { MINUTE, Transcript } from './transcript.ts';

const NEWEST = Date.UTC(2026, 11, 31, 12);
const DAY = 24 * 60 * MINUTE;

function writeSession({ cwd, turns, title, customTitle, marker, endedAt }) {
  const transcript = new Transcript(cwd);
  const { sessionId, records } = transcript;
  for (let i = 0; i < turns; i++) {
    const prompt = `${i === 0 ? title : task()}. ${paragraph()}`;
    transcript.turn(prompt, i === turns - 1 ? `${markdown()}\n\nReference: ${marker}` : markdown());
    transcript.meta('last-prompt', {
      lastPrompt: prompt.slice(0, 200),
      leafUuid: transcript.leafUuid,
    });
  }
  if (customTitle) transcript.meta('custom-title', { customTitle: title });
  else transcript.meta('ai-title', { aiTitle: title });
  transcript.endAt(endedAt);

  const file = path.join(
    options.dir,
    'projects',
    cwd.replace(/[^a-zA-Z0-9]/g, '-'),
    `${sessionId}.jsonl`,
  );
  fs.mkdirSync(path.dirname(file), { recursive: true });
  writeJsonLines(file, records);
  fs.utimesSync(file, new Date(endedAt), new Date(endedAt));
  const bytes = fs.statSync(file).size;
  return { sessionId, cwd, file, title, marker, turns, records: records.length, bytes, endedAt };
}

function writeJsonLines(file, records) {
  const fd = fs.openSync(file, 'wx');
  for (const record of records) fs.writeFileSync(fd, `${JSON.stringify(record)}\n`);
  fs.closeSync(fd);
}

function writeWorkspace(index) {
  const name = `${NOUNS[index % NOUNS.length]}-${pick(['api', 'web', 'cli', 'lib'])}-${index}`;
  const cwd = path.join(path.dirname(options.dir), 'workspaces', name);
  fs.mkdirSync(path.join(cwd, 'src'), { recursive: true });
  const writeIfNew = (file, text) => {
    if (!fs.existsSync(path.join(cwd, file))) fs.writeFileSync(path.join(cwd, file), `${text}\n`);
  };
  writeIfNew('README.md', `# ${name}\n\n${paragraph()}`);
  for (const file of FILES) writeIfNew(file, code(int(10, 80)).join('\n'));
  return cwd;
}

// Never mix synthetic sessions into somebody's real history.
if (fs.existsSync(path.join(options.dir, 'projects')))
  throw new Error(`${options.dir} has a history.`);

const workspaces = times(options.projects, writeWorkspace);
const newMarker = (index) => `zq${index.toString(36)}x${chars('bcdfghjklmnpqrstvw', 8)}`;

const sessions = times(options.sessions, (i) =>
  writeSession({
    cwd: workspaces[i] ?? pickSkewed(workspaces, 2), // Every project gets one; a few get most.
    turns: longTail(3, 1.2, 300),
    title: task(),
    customTitle: random() < 0.15,
    marker: newMarker(i),
    endedAt: NEWEST - MINUTE - Math.floor(random() ** 2 * 180 * DAY),
  }),
);

// The newest session, so that it heads any list sorted by recency.
const big = options.bigTurns
  ? writeSession({
      cwd: workspaces[0],
      turns: options.bigTurns,
      title: 'Big benchmark session',
      customTitle: true,
      marker: newMarker(options.sessions),
      endedAt: NEWEST,
    })
  : null;

fs.writeFileSync(path.join(options.dir, 'corpus.json'), JSON.stringify({ big, sessions }));
