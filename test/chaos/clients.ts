import { setMaxListeners } from 'node:events';
import WebSocket from 'ws';
import { connect } from '../../src/client/connection.ts';
import { followConversation, followSessions } from '../../src/client/follow.ts';
import type { Session } from '../../src/contract/sessions.ts';
import { applyUpdate, type ConversationView } from '../../src/core/conversation-view.ts';
import { SessionMirror } from '../../src/core/session-mirror.ts';
import { Wakeup } from '../../src/node/wakeup.ts';
import type { World } from '../rig/world.ts';
import type { Ledger } from './ledger.ts';
import { startProxy } from './proxy.ts';

export type Client = Awaited<ReturnType<typeof startClient>>;

/** Follows the list and some conversations with the page's own code, through a proxy. */
export async function startClient(world: World, ledger: Ledger, name: string, ids: string[]) {
  const proxy = await startProxy(world, ledger);
  const connection = connect({ url: proxy.url, token: world.token, WebSocket: WebSocket as any });
  const { api } = connection;
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  const list = new Map<string, Session>();
  const views = new Map<string, ConversationView>(ids.map((id) => [id, undefined]));
  const listChanged = new Wakeup();
  const mirror = new SessionMirror();

  const gaveUp = (what: string) => (error: Error) =>
    ledger.violations.push({ check: 'clients', subject: name, detail: `left ${what}: ${error}` });

  followSessions(
    api,
    (update) => {
      for (const session of update.sessions) list.set(session.id, session);
      for (const id of mirror.gone(update, () => list.keys())) list.delete(id);
      listChanged.notify();
    },
    stop.signal,
  ).catch(gaveUp('the list'));
  for (const id of ids) {
    const apply = (update) => views.set(id, applyUpdate(views.get(id), update));
    followConversation(api, id, apply, stop.signal).catch(gaveUp(id));
  }

  return {
    name,
    proxy,
    api,
    list,
    views,
    listChanged,
    signal: stop.signal,
    /** What the page does when its device wakes. */
    wake: connection.check,
    close() {
      stop.abort();
      connection.close();
      proxy.close();
    },
  };
}
