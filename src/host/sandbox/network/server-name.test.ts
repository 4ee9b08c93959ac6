import { Duplex, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { connect } from 'node:tls';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { checkingServerName } from './server-name.ts';

/** What Node's TLS client sends first, written to no network. */
function greeting(servername: string) {
  return new Promise<Buffer>((resolve) => {
    const socket = new Duplex({ read() {}, write: (bytes) => resolve(Buffer.from(bytes)) });
    connect({ socket, servername, ca: [] });
  });
}

async function pass(...parts: Buffer[]) {
  const names = [];
  const check = checkingServerName((name) => names.push(name));
  const source = Readable.from(parts.filter((part) => part.length > 0));
  return { bytes: await buffer(source.pipe(check)), names };
}

it('finds the name wherever a greeting is cut, and passes every byte on', async () => {
  await fc.assert(
    fc.property(fc.domain(), fc.nat(300), async (name, cut) => {
      const bytes = await greeting(name);
      const passed = await pass(bytes.subarray(0, cut), bytes.subarray(cut));
      expect(passed).toEqual({ bytes, names: [name] });
    }),
    { numRuns: 30 },
  );
});

it('passes other protocols, but no greeting whose name is left to a later record', async () => {
  const other = Buffer.from('SSH-2.0-client\r\n');
  expect(await pass(other)).toEqual({ bytes: other, names: [] });
  const split = await greeting('docs.example');
  split.writeUInt16BE(50, 3);
  await expect(pass(split)).rejects.toThrow('not whole');
});
