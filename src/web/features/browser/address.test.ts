import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { pathOf } from './address.ts';

test("an address is a path, or one of the server's own URLs", () => {
  expect(pathOf(' about?x=1 ', [3000])).toBe('/about?x=1');
  expect(pathOf('localhost:3000/a#b', [3000])).toBe('/a#b');
  expect(pathOf('http://127.0.0.1:3000', [3000])).toBe('/');
  for (const other of ['localhost:4000', 'https://example.com:3000/']) {
    expect(() => pathOf(other, [3000])).toThrow('only this dev server');
  }
});

test("nothing typed leads off the preview's origin", async () => {
  const origin = 'http://127.0.0.1:20000';
  const typed = fc.array(fc.constantFrom('/', '\\', '@', '.', ':', '1', 'example.com', ' '));
  await fc.assert(
    fc.property(typed, (parts) => {
      fc.pre(!parts.join('').includes('://'));
      expect(new URL(origin + pathOf(parts.join(''), [])).origin).toBe(origin);
    }),
  );
});
