import { messageOf } from '../../core/format.ts';
import { conflict, unavailable } from '../../node/errors.ts';
import { type Greeted, greetHost } from '../../node/host-client.ts';
import type { Opened } from './launcher.ts';

export const notYet = () =>
  conflict('This works once the running turns end, and the new version of Ropewalk takes over.');

export interface Connected extends Greeted {
  opened: Opened;
  /** It is of another build or environment than its launcher would start. */
  isOutdated: boolean;
}

/** Turns a byte stream into a client for the host at its far end. */
export async function greet(name: string, opened: Opened, isFar: boolean): Promise<Connected> {
  const { stream, secret, identity } = opened;
  const explain = (error: unknown, isOpen: boolean) => {
    if (!isOpen) return unavailable(`The host "${name}" went away.`);
    // `RpcLink`'s message for a procedure that the host does not have.
    return messageOf(error) === 'Not Found' ? notYet() : error;
  };
  const greeted = await greetHost(stream, { identity: identity ?? '', secret }, explain, isFar);
  const isOutdated = identity !== undefined && identity !== greeted.hello.identity;
  return { ...greeted, opened, isOutdated };
}
