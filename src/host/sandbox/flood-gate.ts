import { Transform } from 'node:stream';
import { LIMITS } from '../../contract/limits.ts';

interface Watch {
  onOutput(): void;
  /** What the conversation takes up on this machine by now. Costly, so it is asked seldom. */
  footprint(): number;
  cutOff(reason: string): void;
}

/** The most that a byte of output can add to the footprint, as the shortest messages do. */
const AMPLIFICATION = 100;
const LEAST_BYTES_UNMEASURED = 64 * 1024;
const NEWLINE = 10;

const megabytes = (bytes: number) => `${bytes / 2 ** 20} MB`;
const LONG_LINE = `It sent a message of over ${megabytes(LIMITS.sandboxLineBytes)}, which is the limit.`;
const FULL = `Its conversation takes up over ${megabytes(LIMITS.sandboxJournalBytes)}, which is the limit. Bring its work home, and go on in a new session.`;

/** For the output of Claude Code in a sandbox, which an agent may have taken over. */
export function floodGate(watch: Watch): Transform {
  let lineBytes = 0;
  let bytesUntilMeasured = 0;
  let excess: string | undefined;

  function excessWith(part: Buffer): string | undefined {
    // The SDK would hold a line of any length in the host's memory.
    lineBytes = part.includes(NEWLINE) ? 0 : lineBytes + part.length;
    if (lineBytes > LIMITS.sandboxLineBytes) return LONG_LINE;
    bytesUntilMeasured -= part.length;
    if (bytesUntilMeasured > 0) return undefined;
    const room = LIMITS.sandboxJournalBytes - watch.footprint();
    bytesUntilMeasured = Math.max(room / AMPLIFICATION, LEAST_BYTES_UNMEASURED);
    return room < 0 ? FULL : undefined;
  }

  return new Transform({
    transform(part: Buffer, _, done) {
      watch.onOutput();
      if (excess) return done();
      excess = excessWith(part);
      if (excess) watch.cutOff(excess);
      else this.push(part);
      // One part a tick, so that no backlog builds up and the host's other work gets its turn.
      setImmediate(done);
    },
  });
}
