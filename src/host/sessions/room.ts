import { assertRoom, refillReserve } from '../../node/disk.ts';
import { logFailure } from '../../node/log.ts';
import { claudeConfigDir } from '../transcripts/locate.ts';

/** Claude Code works on without a word when it cannot write its transcript, so no turn starts then. */
export function assertRoomForWork(): void {
  assertRoom();
  assertRoom(claudeConfigDir());
  refillReserve().catch(logFailure('Keeping room back'));
}
