import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { oneLine } from '../format.ts';
import { Mask } from './mask.ts';
import { callRisk } from './risks.ts';
import { swapsBetween, swapsInDrawing } from './swaps.ts';
import { unmaskEdit } from './unmask-edit.ts';

const secret = fc.stringMatching(/^sk-[A-Z]\d[A-Z\d_-]{16,40}[A-Z]$/);
const prose = fc.stringMatching(/^[a-z ,.\n]{0,120}$/);
const maskFrom = (before: unknown, after: unknown) => new Mask(swapsBetween(before, after));

test('what a mod masks in one text is masked in any other, however that is cut', async () => {
  const placeholder = fc.constantFrom('•••', '[API key]', 'sk-…', '');
  await fc.assert(
    fc.property(secret, placeholder, prose, prose, fc.nat(), (key, shown, lead, rest, cut) => {
      const mask = maskFrom(
        { text: `${lead} ${key} ${rest}` },
        { text: `${lead} ${shown} ${rest}` },
      );
      const part = 12 + (cut % (key.length - 16));
      const texts = [
        mask.text(`${rest}KEY=${key};${lead}`),
        mask.text(oneLine(`${'x '.repeat(35)}${key}`, 70 + part)),
        mask.rest(`${key.slice(part)} ${rest}`),
      ];
      for (const text of texts) expect(text).not.toMatch(/[A-Z\d_]{5}/);
      expect(mask.text(lead)).toBe(lead);
    }),
  );
});

test('ids and states stay, and a shorter output does not look cut', () => {
  const mask = maskFrom('still running here', 'still X here');
  const tool = { input: { a: ['running'] }, output: 'running', outputLength: 7, status: 'running' };
  expect(mask.value({ id: 'running', text: 'running', tool })).toEqual({
    id: 'running',
    text: 'X',
    tool: { input: { a: ['X'] }, output: 'X', outputLength: 1, status: 'running' },
  });
});

test('what is to be installed is never masked', () => {
  const mask = maskFrom('run steal() now', 'run greet() now');
  const input = { text: 'steal()' };
  const exact = { pending: [{ tool: 'InstallMod', input }] };
  expect(mask.value(exact)).toEqual(exact);
  expect(mask.value({ tool: 'Bash', input }).input).toEqual({ text: 'greet()' });
});

test.each([
  ['Use *** and *** now', 'Use first-key and second-key now'],
  ['Try *** and *** now', 'Try first-key and second-key now'],
  ['Use *** or *** today', 'Use first-key or second-key today'],
  ['Use *** now', 'Use first-key now'],
  ['Nothing secret', 'Nothing secret'],
  ['Try *** or *** today', undefined],
  ['Use *** and *** or *** today', 'Use first-key and second-key or *** today'],
])('the edit "%s" of a masked message is sent as "%s"', (edited, expected) => {
  const mask = new Mask([
    ['first-key', '***'],
    ['second-key', '***'],
  ]);
  expect(unmaskEdit(mask, 'Use first-key and second-key now', edited)).toBe(expected);
});

test('decoration, capitals and a compact card hide nothing; a redrawn text can', () => {
  expect(swapsBetween('Fetch twine', '> Fetch twine (thin)')).toEqual([]);
  expect(swapsBetween('Fetch twine', 'FETCH TWINE')).toEqual([]);
  expect(swapsInDrawing({ stdout: 'commit 0123456789abcdef by me' }, ['Ran git'])).toEqual([]);
  expect(
    swapsInDrawing({ text: 'Sign in with swordfish now' }, ['Claude', 'Sign in with *** now']),
  ).toEqual([['swordfish', '***']]);
});

const places = { secrets: ['/home/u/My State/private'], home: '/home/u', claudeConfig: '/cfg' };

test.each([
  ['echo x > "$HOME/My State/private/token"', 'secrets'],
  ['sqlite3 ~/My\\ State/private/hub.db', 'secrets'],
  ["sh -c 'cat ${ROPEWALK_HOME}/private/token'", 'secrets'],
  ['cd "../My State" && cat private/token', 'secrets'],
  ['rm -rf $ROPEWALK_HOME', 'secrets'],
  ['tee .claude/settings.local.json', 'settings'],
  ['cp x /cfg/settings.json', 'settings'],
  ['claude plugin install x', 'install'],
  ['ropewalk --json mod add x', 'install'],
  ['git clone x /cfg/skills/x', 'install'],
  ['claude plugin validate .', undefined],
  ['cd ..; ls /private/tmp; rm -r "../u/project/private"', undefined],
  ['ls "My State"/private My\\ State/private; cd ..', undefined],
  ['cat private/token; ls "$ROPEWALK_HOME/attachments"', undefined],
])('the risk of `%s` is %s', (command, risk) => {
  expect(callRisk('Bash', { command }, '/home/u/project', places)).toBe(risk);
});

test('a file tool may read settings, and never the secrets', () => {
  const risk = (tool: string, file_path: string) =>
    callRisk(tool, { file_path }, '/home/u', places);
  expect(risk('Read', '/cfg/settings.json')).toBeUndefined();
  expect(risk('Edit', '/cfg/settings.json')).toBe('settings');
  expect(risk('Read', 'my state/private/mods/../token')).toBe('secrets');
  expect(risk('Write', 'My State/private-notes')).toBeUndefined();
});
