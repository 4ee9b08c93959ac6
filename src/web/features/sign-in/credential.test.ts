import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { credentialIn, credentialInLink } from './credential.ts';

const secret = fc.stringMatching(/^[\w-]{1,43}$/);
const blank = fc.constantFrom('', ' ', '\r\n', '\u00A0', '\uFEFF');

test('a pasted link gives its credential, whatever is around it', async () => {
  await fc.assert(
    fc.property(fc.constantFrom('code', 'token'), secret, blank, (kind, value, around) => {
      const link = `${around}<https://example.test:8443/s/1#${kind}=${value}>${around}`;
      expect(credentialIn(link)).toEqual({ kind, value });
    }),
  );
});

test('anything else is a code, without the spaces and dashes that a keyboard makes of it', async () => {
  await fc.assert(
    fc.property(secret, blank, (value, around) => {
      expect(credentialIn(around + value + around)).toEqual({ kind: 'code', value });
      expect(credentialInLink(value)).toBeUndefined();
    }),
  );
  expect(credentialIn('abcd–efgh jkmn').value).toBe('abcd-efghjkmn');
});
