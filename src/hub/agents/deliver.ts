import type { Sender } from '../../contract/items.ts';
import type { Hub } from '../hub.ts';

export interface Delivery {
  to: string;
  /** A UUID. Delivering it again changes nothing. */
  messageId: string;
  text: string;
  from: Sender;
  attachmentIds?: string[];
}

/**
 * The one way by which a message passes between sessions. It is stored before this returns, waits
 * for a machine that is away, and then for the end of the session's turn.
 */
export async function deliver(hub: Hub, delivery: Delivery): Promise<void> {
  if (!hub.families.followUp(delivery)) await handOver(hub, delivery);
}

/** The same, past a family's queue. */
export async function handOver(hub: Hub, { to, messageId, ...content }: Delivery): Promise<void> {
  const session = await hub.session(to);
  const link = hub.hosts.get(session.host);
  if (link.isLocal) {
    const client = await link.client();
    link.assertCurrent();
    await client.messages.send({ id: session.id, messageId, ...content });
  } else {
    await hub.outbox.send(link, session, messageId, content);
  }
  hub.sessions.unarchive(session.id);
}
