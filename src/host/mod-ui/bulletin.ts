import { randomUUID } from 'node:crypto';
import { LIMITS } from '../../contract/limits.ts';
import { PLACED } from '../../contract/mod-sites.ts';
import type { ModState, Move, Roster } from '../../contract/mod-ui.ts';
import { cut, oneLine } from '../../core/format.ts';
import { asList, asRecord } from '../../core/json.ts';
import { stringOf } from '../../core/mod-ui/tree.ts';
import type { Fields } from '../claude/mod-surface.ts';
import type { Report } from './trouble.ts';

const FLOOD_WINDOW_MS = 10_000;
const LINE_CHARACTERS = 2000;
const MOST = { toasts: 3, moves: 8, statuses: 32, panes: 32 };
/** Long enough for a page that is still loading. */
const TOAST_KEPT_MS = 10_000;

/** Adds a line to the conversation. */
type Log = (line: string, id?: string) => void;

export const nameOf = (value: unknown) => oneLine(stringOf(value), 200);

function rosterIn({ panes, shown_id, focus_requested_id }: Fields): Roster {
  return {
    panes: asList(panes)
      .slice(0, MOST.panes)
      .map(asRecord)
      .map(({ id, title, plugin, close_on_escape }) => ({
        id: nameOf(id),
        title: nameOf(title) || nameOf(id),
        mod: nameOf(plugin),
        closesOnEscape: close_on_escape === true,
      })),
    shown: nameOf(shown_id) || null,
    wantsFocus: nameOf(focus_requested_id) || null,
  };
}

function moveIn({ component, instance_id, offset, follow_end, key }: Fields): Move {
  const row = Number.isFinite(offset) ? Number(offset) : undefined;
  return {
    id: randomUUID(),
    site: nameOf(component),
    instance: nameOf(instance_id),
    row: follow_end ? 'end' : row,
    key: nameOf(key) || undefined,
  };
}

/** What the mods of one process have put up, unasked. It stays small, however much they say. */
export class Bulletin {
  #roster = rosterIn({});
  #toasts: (ModState['toasts'][number] & { at: number })[] = [];
  #moves: Move[] = [];
  #commands = 0;
  #windowStart = 0;
  readonly #said = new Map<string, number>();
  readonly #statuses = new Map<string, string>();
  readonly #report: Report;
  readonly #log: Log;
  readonly #placed = new Set<string>();

  constructor(report: Report, log: Log) {
    this.#report = report;
    this.#log = log;
  }

  get current() {
    return {
      ...this.#roster,
      commands: this.#commands,
      statuses: [...this.#statuses].map(([mod, text]) => ({ mod, text })),
      toasts: this.#toasts.filter(({ at }) => Date.now() - at < TOAST_KEPT_MS),
      moves: this.#moves,
    };
  }

  get isEmpty(): boolean {
    return this.#statuses.size + this.#toasts.length + this.#roster.panes.length === 0;
  }

  take(subtype: string, message: Fields): void {
    const mod = nameOf(message.plugin);
    const text = cut(stringOf(message.text), LINE_CHARACTERS);
    if (subtype === 'ui_panes') this.#roster = rosterIn(message);
    else if (subtype === 'commands_changed') this.#commands++;
    else if (subtype === 'ui_placed')
      for (const row of asList(message.rows)) this.#place(asRecord(row));
    else if (subtype === 'ui_status') this.#setStatus(mod, text);
    else if (subtype === 'ui_scroll' || subtype === 'ui_focus') {
      this.#moves = [...this.#moves, moveIn(message)].slice(-MOST.moves);
    } else if (subtype === 'ui_log' && this.#admits(mod, 'log lines')) this.#log(`${mod}: ${text}`);
    else if (subtype === 'ui_toast' && text && this.#admits(mod, 'notifications')) {
      const toast = { id: randomUUID(), mod, text, at: Date.now() };
      this.#toasts = [...this.#toasts, toast].slice(-MOST.toasts);
    }
  }

  #place({ plugin, id, request_id }: Fields): void {
    const [mod, name] = [nameOf(plugin), nameOf(id)];
    const itemId = [PLACED, nameOf(request_id), name, mod].join(' ');
    if (this.#placed.has(itemId) || !this.#admits(mod, 'rows')) return;
    this.#placed.add(itemId);
    this.#log(`${mod} showed “${name}” here`, itemId);
  }

  #setStatus(mod: string, text: string): void {
    const hasRoom = this.#statuses.has(mod) || this.#statuses.size < MOST.statuses;
    if (!text) this.#statuses.delete(mod);
    else if (hasRoom) this.#statuses.set(mod, text);
  }

  #admits(mod: string, what: string): boolean {
    if (Date.now() - this.#windowStart > FLOOD_WINDOW_MS) {
      this.#windowStart = Date.now();
      this.#said.clear();
    }
    const key = `${what} ${mod}`;
    if (!this.#said.has(key) && this.#said.size >= MOST.statuses) return false;
    const count = (this.#said.get(key) ?? 0) + 1;
    this.#said.set(key, count);
    if (count === LIMITS.modLines + 1) {
      const rate = `${LIMITS.modLines} ${what} in ${FLOOD_WINDOW_MS / 1000} seconds`;
      this.#report(mod, 'floods', `It sent more than ${rate}. The rest are dropped.`);
    }
    return count <= LIMITS.modLines;
  }
}
