import { isDeepStrictEqual } from 'node:util';
import { untilAnswered } from '../../src/client/retry.ts';
import type { Snapshot } from '../../src/contract/conversation.ts';
import type { Api } from '../../src/contract/index.ts';
import type { Session } from '../../src/contract/sessions.ts';
import { withEarlierPage } from '../../src/core/conversation-view.ts';
import type { Client } from './clients.ts';
import type { Ledger } from './ledger.ts';
import { commandsRun } from './model.ts';
import { processesIn, type WorldProcess } from './processes.ts';
import type { Stage } from './workload.ts';

/** A session as a fresh load shows it, back to its first message. */
export type Loaded = Snapshot & { row: Session };

/** What Ropewalk shows, beside what the model, the commands and /proc say. */
export interface Evidence extends Pick<Ledger, 'sent' | 'heard' | 'verdicts' | 'blows' | 'paused'> {
  isStandstill: boolean;
  ran: string[];
  processes: WorldProcess[];
  loaded: Loaded[];
  clients: Pick<Client, 'name' | 'list' | 'views'>[];
}

async function load(api: Api, row: Session): Promise<Loaded> {
  const { id } = row;
  const updates = await api.conversation.watch({ id });
  let { snapshot } = (await updates.next()).value as { snapshot: Snapshot };
  await updates.return(undefined);
  while (snapshot.before !== null) {
    const earlier = await api.conversation.page({ id, before: snapshot.before });
    snapshot = withEarlierPage(snapshot, earlier);
  }
  return { ...snapshot, row };
}

/** Of the hundreds of children and scheduled runs, those that rest as they did are taken from `last`. */
export async function gatherEvidence(stage: Stage, last: Loaded[]): Promise<Evidence> {
  const { world, ledger, clients, ids } = stage;
  const loaded: Loaded[] = [];
  for (const row of await untilAnswered(() => world.api.sessions.list({ all: true }))) {
    const known = last.find(({ session }) => isDeepStrictEqual(session, row));
    const isAsBefore = known && !row.live && !ids.includes(row.id);
    loaded.push(isAsBefore ? { ...known, row } : await untilAnswered(() => load(world.api, row)));
  }
  const { sent, heard, verdicts, blows, paused } = ledger;
  return {
    sent,
    heard,
    verdicts,
    blows,
    paused,
    isStandstill: ledger.standstill !== undefined,
    ran: commandsRun(world),
    processes: processesIn(world.root),
    loaded,
    clients,
  };
}
