import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { sshTarget } from './ssh-address.ts';

test.each([
  ['ssh://build', '-- build'],
  ['me@build.example.com', '-l me -- build.example.com'],
  ['ssh://me@corp@[::1]:2222/', '-l me@corp -p 2222 -- ::1'],
])('%s', (address, target) => expect(sshTarget(address).join(' ')).toBe(target));

test.each([
  '',
  'ssh://-oProxyCommand=x',
  'ssh://-l@build',
  'ssh://$(x)',
  'ssh://build:0',
  'ssh://build:70000',
  'ssh://build/folder',
  'ssh://me:secret@build',
  'https://build',
  'build\n',
])('%j is refused', (address) => expect(() => sshTarget(address)).toThrow('is not an address'));

test('no part of an address is an option or shell syntax', async () => {
  const piece = fc.constantFrom('ssh://', 'a', '-', '@', ':', '22', ' ', '`', '[', ']', '%h', "'");
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 6 }), (pieces) => {
      let target: string[];
      try {
        target = sshTarget(pieces.join(''));
      } catch {
        return;
      }
      const values = target.filter((_, index) => index % 2 === 1);
      for (const value of values) expect(value).toMatch(/^[\w:][\w@:.-]*$/);
    }),
  );
});
