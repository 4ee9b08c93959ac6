// Lets a client check that the listener on a port is still this hub, before it sends its token.
import { createHmac } from 'node:crypto';
import type { HubProofKey } from '../../contract/wire.ts';
import { readText, replaceFile } from '../../node/files.ts';
import { newSecret } from '../../node/identity.ts';
import { paths } from '../../node/paths.ts';

const computeHmac = (key: string, message: string) =>
  createHmac('sha256', key).update(message).digest('hex');

/** Not the install's token: after that is replaced, a client must still learn that it is signed out. */
function loadSecret(): string {
  const stored = readText(paths.hubProofSecret);
  if (stored) return stored;
  const secret = newSecret();
  replaceFile(paths.hubProofSecret, secret);
  return secret;
}

/** The key depends on `hubUrl`, so a program on the hub's former port cannot relay a challenge. */
export function createProofResponse(
  hubUrl: string,
  query: URLSearchParams,
): HubProofKey | { proof: string } {
  const deriveKey = (id: string) => computeHmac(loadSecret(), `${hubUrl} ${id}`);
  const existingId = query.get('id');
  if (existingId !== null) {
    return { proof: computeHmac(deriveKey(existingId), query.get('challenge') ?? '') };
  }
  const id = newSecret();
  return { id, key: deriveKey(id) };
}
