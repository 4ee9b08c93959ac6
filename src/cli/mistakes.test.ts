import { expect, test } from 'vitest';
import { explainingCommand, noSuchCommand } from './mistakes.ts';

function sample() {
  const program = explainingCommand('ropewalk');
  program.exitOverride().configureOutput({ outputError() {} });
  program.command('status');
  program.command('queue').command('edit').argument('<id>').argument('<text>');
  return program;
}

test.each([
  ['stauts', 'Did you mean status?'],
  ['stop', '`ropewalk shutdown`'],
  ['constructor', 'See `ropewalk --help`.'],
])('the unknown command %s is answered with %s', (word, advice) => {
  expect(noSuchCommand(sample(), word).message).toContain(advice);
});

test('a mistake in the arguments is followed by the usage', () => {
  const run = (line: string) => () => sample().parse(line.split(' '), { from: 'user' });
  const usage = 'Usage: ropewalk queue edit [options] <id> <text>';
  expect(run('queue edit')).toThrow(`argument 'id'\n${usage}`);
  expect(run('queue edit 1 fix the cart')).toThrow(`in quotes.\n${usage}`);
});
