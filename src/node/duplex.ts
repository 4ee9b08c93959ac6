import { Duplex, type Readable, type Writable } from 'node:stream';

/** Node documents this form of `Duplex.from`, but its types accept only a pair of web streams. */
export const joinStreams = (readable: Readable, writable: Writable): Duplex =>
  Duplex.from({ readable, writable } as never);
