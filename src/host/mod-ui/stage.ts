import { randomUUID } from 'node:crypto';
import type { Errand, Reply } from '../../contract/mod-ui.ts';
import { asList, asRecord } from '../../core/json.ts';
import { stringOf } from '../../core/mod-ui/tree.ts';
import { noticeItem } from '../../core/timeline/make-item.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Fields, ModSurface, SurfaceOwner } from '../claude/mod-surface.ts';
import type { Run } from '../sessions/run.ts';
import { Bulletin, nameOf } from './bulletin.ts';
import { Errands } from './errands.ts';
import { Painter } from './painter.ts';
import { SAMPLE_VIEWPORT } from './samples.ts';
import { type Report, reportTrouble } from './trouble.ts';

const REDISCOVER_MS = 1000;
const TOO_OLD = 'This version of Claude Code cannot draw what a mod shows. Update it to see that.';

/** The interface of the mods in one process. */
export class Stage implements SurfaceOwner {
  readonly id = randomUUID();
  readonly run: Run;
  readonly surface: ModSurface;
  readonly bulletin: Bulletin;
  readonly painter: Painter;
  readonly report: Report;
  readonly errands = new Errands();
  readonly #changed: () => void;
  readonly #spoke = new Wakeup();
  #hasSpoken = false;
  #wantsPage = false;
  #willRediscover = false;

  constructor(sessionId: string, run: Run, changed: () => void) {
    this.run = run;
    this.surface = run.process.mods;
    this.#changed = changed;
    this.report = (mod, kind, detail) => reportTrouble({ sessionId, mod, kind, detail });
    this.bulletin = new Bulletin(this.report, (line, id) => this.#log(line, id));
    this.painter = new Painter(
      this.surface,
      this.report,
      changed,
      (id) => this.bulletin.current.panes.find((pane) => pane.id === id)?.mod,
    );
  }

  /** Whether a page has anything to do for these mods. */
  get isInUse(): boolean {
    return (
      this.#wantsPage || !this.bulletin.isEmpty || Object.keys(this.painter.versions).length > 0
    );
  }

  /** A process with no mods is asked nothing. */
  async open(signal: AbortSignal): Promise<void> {
    this.surface.serve(this);
    while (!this.#hasSpoken && !this.run.process.safety.isActive && !signal.aborted) {
      const woken = new AbortController();
      const until = AbortSignal.any([signal, woken.signal]);
      await Promise.race([this.#spoke.next(until), this.run.turnEnded.next(until)]);
      woken.abort();
    }
    if (signal.aborted) return;
    if (await this.surface.attach(SAMPLE_VIEWPORT)) await this.painter.discover();
    else if (this.isInUse) this.#log(TOO_OLD);
  }

  onPush(subtype: string, message: Fields): void {
    this.#hasSpoken ||= subtype.startsWith('ui_');
    this.#spoke.notify();
    if (subtype !== 'ui_invalidate') {
      this.bulletin.take(subtype, message);
      return this.#changed();
    }
    const sites = asList(message.instances).map((each) => asRecord(each).component);
    this.painter.invalidate(sites);
    if (sites.length > 0 || this.#willRediscover) return;
    // It may mean that a mod was loaded.
    this.#willRediscover = true;
    setTimeout(() => {
      this.#willRediscover = false;
      void this.painter.discover();
    }, REDISCOVER_MS).unref();
  }

  onErrand(kind: Errand['kind'], { text, mode }: Fields): Promise<Reply> {
    const reply = this.errands.add({ kind, text: stringOf(text), mode: nameOf(mode) });
    this.#wantsPage = true;
    this.#changed();
    return reply;
  }

  #log(text: string, id: string = randomUUID()): void {
    this.run.onEvent({ type: 'notice', item: noticeItem(id, Date.now(), 'info', text) });
  }
}
