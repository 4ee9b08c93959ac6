import type { Duplex } from 'node:stream';
import type { Handler } from '../../node/channel.ts';
import { makeStateFolder } from '../../node/paths.ts';
import { Host } from '../host.ts';
import type { WorkEvent } from '../own-changes/turn-recorder.ts';
import { streamServer } from '../serve-stream.ts';
import type { CheckpointWish } from '../sessions/place.ts';
import { newRecord, type SessionRecord } from '../sessions/record.ts';

/** The session, as far as the workspace's procedures need it. It runs no turn here. */
export type Shadow = Pick<SessionRecord, 'id' | 'cwd' | 'claudeIds'>;

/** The host inside a sandbox. It opens its state only once that has been restored. */
export class InnerHost {
  #host: Host | undefined;
  #record: SessionRecord | undefined;
  #serve: ((stream: Duplex) => Promise<void>) | undefined;
  #stopping: Promise<void> | undefined;

  get host(): Host {
    if (!this.#host) throw new Error('The guest has not started.');
    return this.#host;
  }

  readonly handlers: Record<string, Handler> = {
    start: (shadow: Shadow) => this.#start(shadow),
    stop: () => this.stop(),
    ping: async () => {},
    contract: async (_, stream: Duplex) => this.#serve?.(stream),
    shadow: async ({ claudeIds }: Shadow) =>
      void Object.assign(this.#session.record, { claudeIds }),
    branch: async () => {
      this.#session.place.noteBranch();
      return this.#session.record.branch;
    },
    checkpoint: async (wish: CheckpointWish) => {
      let found: string | undefined;
      await this.host.snapshots.recorder.scheduleCheckpoint(
        this.#session.record,
        wish,
        (problem) => {
          found = problem;
        },
      );
      return found;
    },
    recordWork: (event: WorkEvent) => this.#session.place.recordWork(event),
    settled: () => this.#session.place.settled(),
    tree: () => this.#session.place.tree(),
    hasWork: async () => {
      const works = [...this.host.companions].filter((each) => !each.isExpendable);
      return (await Promise.all(works.map((each) => each.hasWork()))).includes(true);
    },
  };

  /** Ends every process, and closes the state so that it can be saved. */
  stop(): Promise<void> {
    const host = this.#host;
    this.#stopping ??= (async () => {
      if (!host) return;
      const { record, place } = this.#session;
      await place.recordWork({ type: 'turn-end', hasBackgroundWork: false });
      await Promise.allSettled([...host.companions].map((each) => each.endFor(record.id)));
      await host.supervisor.endAll();
      await host.operations.close();
      host.db.run('PRAGMA wal_checkpoint(TRUNCATE)');
    })();
    return this.#stopping;
  }

  get #session() {
    return this.host.sessions.get(this.#record?.id ?? '');
  }

  async #start({ id, cwd, claudeIds }: Shadow): Promise<void> {
    makeStateFolder();
    const host = new Host(() => {});
    const choices = { model: 'default', effort: null, mode: 'default' } as const;
    this.#record = { ...newRecord(id, cwd, [], choices), claudeIds };
    host.claim(this.#record);
    this.#host = host;
    this.#serve = streamServer(host, '');
    await host.operations.recoverAll();
  }
}
