import { setTimeout as sleep } from 'node:timers/promises';
import { LIMITS } from '../../contract/limits.ts';
import { MOD_SITES, type ModSite } from '../../contract/mod-sites.ts';
import type { Drawing, Place } from '../../contract/mod-ui.ts';
import { messageOf } from '../../core/format.ts';
import { asList, asRecord } from '../../core/json.ts';
import { ORDINARY, vetTree } from '../../core/mod-ui/tree.ts';
import type { Fields, ModSurface } from '../claude/mod-surface.ts';
import { nameOf } from './bulletin.ts';
import { samplePlace } from './samples.ts';
import type { Report } from './trouble.ts';

const GIVE_UP_MS = 10_000;
const TOO_SLOW = `It took more than ${LIMITS.modDrawSeconds} seconds to draw.`;

const modsIn = (answer: Fields) => asList(answer.drawn_by).slice(0, 32).map(nameOf);
const fallback = (problem: string): Drawing => ({ tree: ORDINARY, mods: [], clients: {}, problem });

function drawingIn(answer: Fields): Drawing {
  const props = answer.rewritten ? asRecord(answer.props) : undefined;
  if (props && JSON.stringify(props).length > LIMITS.modCharacters) {
    return fallback('What it drew is too large.');
  }
  const clients = Object.entries(asRecord(answer.client_modules)).map((pair) => pair.map(nameOf));
  const tree = vetTree(answer.tree);
  return { tree, props, mods: modsIn(answer), clients: Object.fromEntries(clients) };
}

/** Has the mods of one process draw, and knows where they do. */
export class Painter {
  /** The sites that some mod draws, each with a number that rises when it is out of date. */
  readonly versions: Partial<Record<ModSite, number>> = {};
  readonly #surface: ModSurface;
  readonly #report: Report;
  readonly #changed: () => void;
  /** Where a drawing is overdue. No more are asked for there, or they would pile up. */
  readonly #stuck = new Set<string>();
  readonly #wasLate = new Set<string>();
  /** A drawing that never comes does not say whose it is. */
  readonly #lastMods = new Map<ModSite, string[]>();
  readonly #ownerOfPane: (id: string) => string | undefined;
  #clock = 0;

  constructor(
    surface: ModSurface,
    report: Report,
    changed: () => void,
    ownerOfPane: (id: string) => string | undefined,
  ) {
    this.#ownerOfPane = ownerOfPane;
    this.#surface = surface;
    this.#report = report;
    this.#changed = changed;
  }

  /** Claude Code tells whether a site is hooked only by drawing it. */
  async discover(): Promise<void> {
    const unknown = MOD_SITES.filter((site) => !(site in this.versions));
    await Promise.all(unknown.map((site) => this.draw(samplePlace(site))));
  }

  /** With no sites, all of them. */
  invalidate(sites: unknown[]): void {
    for (const site of MOD_SITES) {
      const isMeant = sites.length === 0 || sites.includes(site);
      if (isMeant && site in this.versions) this.versions[site] = ++this.#clock;
    }
    this.#changed();
  }

  /** Never rejects, and never takes long: the ordinary drawing stands in. */
  async draw(place: Place): Promise<Drawing> {
    const { site } = place;
    const where = site === 'Pane' ? `Pane ${place.instance}` : site;
    if (this.#stuck.has(where)) return fallback(TOO_SLOW);
    let timer: NodeJS.Timeout | undefined;
    const overdue = new Promise<void>((resolve) => {
      timer = setTimeout(resolve, LIMITS.modDrawSeconds * 1000).unref();
    });
    const rendering = this.#surface.render(place);
    try {
      const answer = await Promise.race([rendering, overdue]);
      this.#noteHooked(site, !answer || answer.hooked === true);
      if (!answer) {
        void this.#sitOut(place, where, rendering);
        return fallback(TOO_SLOW);
      }
      const drawing = drawingIn(answer);
      this.#wasLate.delete(where);
      if (drawing.mods.length > 0) this.#lastMods.set(site, drawing.mods);
      return drawing;
    } catch (error) {
      return fallback(nameOf(messageOf(error)));
    } finally {
      clearTimeout(timer);
    }
  }

  #noteHooked(site: ModSite, isHooked: boolean): void {
    if (isHooked === site in this.versions) return;
    if (isHooked) this.versions[site] = ++this.#clock;
    else delete this.versions[site];
    this.#changed();
  }

  /** A mod is reported once it is late twice, or very late: once, the machine may have been slow. */
  async #sitOut({ site, instance }: Place, where: string, rendering: Promise<Fields>) {
    const known = (site === 'Pane' && this.#ownerOfPane(instance)) || this.#lastMods.get(site);
    this.#stuck.add(where);
    const givenUp = sleep(GIVE_UP_MS, undefined, { ref: false });
    const answer = await Promise.race([rendering.catch(() => ({})), givenUp]);
    this.#stuck.delete(where);
    if (asRecord(answer).hooked === false) return this.#noteHooked(site, false);
    if (answer && !this.#wasLate.has(where)) {
      this.#wasLate.add(where);
      return this.invalidate([site]);
    }
    const mods = answer ? modsIn(answer) : [known ?? []].flat();
    const names = mods.length > 0 ? mods : ['A mod'];
    for (const mod of names) this.#report(mod, 'hangs', `${site}: ${TOO_SLOW}`);
  }
}
