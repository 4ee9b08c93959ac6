import headless from '@xterm/headless';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Screen } from './screen.ts';

const LOOK = { cols: 40, rows: 6 };

function screenWithAnswers() {
  const answers: string[] = [];
  const screen = new Screen(
    (data) => answers.push(data),
    () => {},
  );
  screen.resize(LOOK);
  const write = (data: string) => screen.write(data);
  return { screen, answers, write };
}

/** What a terminal shows after this, and what its keyboard and mouse would send. */
async function shownAfter(data: string) {
  const terminal = new headless.Terminal({ ...LOOK, allowProposedApi: true });
  await new Promise<void>((done) => terminal.write(data, done));
  const { active } = terminal.buffer;
  const lines = Array.from({ length: active.length }, (_, row) =>
    active.getLine(row)?.translateToString().trimEnd(),
  );
  return { lines, type: active.type, at: [active.cursorX, active.cursorY], modes: terminal.modes };
}

const piece = fc.constantFrom(
  'word\r\n',
  'é漢\r\n',
  '\x1b[31;1m',
  '\x1b[m',
  '\x1b[?1h',
  '\x1b[?2004h',
  '\x1b]0;A title\x07',
  '\x1b]2;Another\x1b\\',
  '\x1b(B',
);

test('a viewer that joins at any byte sees what one sees that was there all along', async () => {
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), fc.nat(), async (pieces, at) => {
      const output = pieces.join('');
      const cut = at % (output.length + 1);
      const { screen, write } = screenWithAnswers();
      write(output.slice(0, cut));
      const snapshot = screen.read(undefined)!;
      write(output.slice(cut));
      const rest = screen.read(snapshot.position)!;
      expect(await shownAfter(snapshot.data + rest.data)).toEqual(await shownAfter(output));
    }),
  );
});

test("a snapshot has a full-screen program's settings, and none of its queries", async () => {
  const { screen, answers, write } = screenWithAnswers();
  const before = 'shell\x1b[?1049h\x1b[?1000;1006h\x1b[?25l\x1b[Htop\x1b[2;4r\x1b[4;2Hx\x1b[6n';
  write(before);
  const { data } = screen.read(undefined)!;
  expect(answers).toEqual(['\x1b[4;3R']);
  expect(data).not.toContain('\x1b[6n');
  expect(data).toContain('\x1b[?25l');
  expect(data).toContain('\x1b[?1006h');
  for (const after of ['\n\n\nscrolled', '\x1b[?1049l']) {
    expect(await shownAfter(data + after)).toEqual(await shownAfter(before + after));
  }
});

test('output is read at the size that it was written for', () => {
  const { screen, write } = screenWithAnswers();
  const { position } = screen.read(undefined)!;
  write('narrow');
  screen.resize({ cols: 100, rows: 6 });
  write('wide');
  const first = screen.read(position)!;
  const second = screen.read(first.position)!;
  expect([first, second]).toMatchObject([
    { data: 'narrow', cols: 40 },
    { data: 'wide', cols: 100 },
  ]);
  expect(screen.read(second.position)).toBeUndefined();
});
