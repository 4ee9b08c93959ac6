// How a mod's interface is drawn. None of it is in the SDK's types; test/mod-ui.test.ts pins it.
import type { Query } from '@anthropic-ai/claude-agent-sdk';
import type { Errand, Place, Reply } from '../../contract/mod-ui.ts';
import { asRecord } from '../../core/json.ts';

/** Unchecked: it can come from a sandbox. */
export type Fields = Record<string, unknown>;

export interface SurfaceOwner {
  onPush(subtype: string, message: Fields): void;
  onErrand(kind: Errand['kind'], request: Fields): Promise<Reply>;
}

interface Unlisted {
  request(request: Fields): Promise<{ response?: unknown }>;
  setUiHost(host: Record<string, (request: Fields) => Promise<object>>): void;
  initializationResult(): Promise<{ capabilities?: string[] }>;
}

const CLIENT = { surface: 'desktop', client_id: 'ropewalk' };
/** Of what mods say before the process has a session. */
const KEPT_EARLY = 200;

/** Each one's name in the protocol, and the form of its answer. */
const ERRANDS: Record<Errand['kind'], [string, (reply: Reply) => object]> = {
  copy: ['ui_copy', ({ done }) => ({ copied: done })],
  promptRead: ['ui_prompt_read', ({ text = '', cursor = 0 }) => ({ text, cursor })],
  promptFill: ['ui_prompt_fill', ({ done }) => ({ filled: done })],
  promptSuggest: ['ui_prompt_suggest', ({ done }) => ({ shown: done })],
  readSelection: ['ui_read_selection', ({ text = '' }) => ({ text })],
};

export const addressOf = ({ site, instance }: Place) => ({
  component: site,
  instance_id: instance,
});

export class ModSurface {
  readonly #query: Unlisted;
  #owner: SurfaceOwner | undefined;
  #early: Fields[] = [];

  constructor(query: Query) {
    this.#query = query as unknown as Unlisted;
    const handlers = Object.entries(ERRANDS).map(([kind, [, answer]]) => [
      kind,
      async (request: Fields) =>
        answer((await this.#owner?.onErrand(kind as Errand['kind'], request)) ?? { done: false }),
    ]);
    this.#query.setUiHost(Object.fromEntries(handlers));
  }

  /** Rejects with Claude Code's reason. */
  async request(subtype: string, body: object = {}): Promise<Fields> {
    return asRecord((await this.#query.request({ subtype, ...CLIENT, ...body })).response);
  }

  render(place: Place): Promise<Fields> {
    const { props, viewport, layout } = place;
    return this.request('ui_render', {
      ...addressOf(place),
      props,
      viewport: { ...viewport, isFullscreen: true },
      ...(layout && { content_rows: layout.rows, keyed: layout.keyed }),
    });
  }

  /** False if this `claude` is too old to have its mods drawn. */
  async attach(viewport: Place['viewport']): Promise<boolean> {
    const { capabilities } = await this.#query.initializationResult();
    if (!capabilities?.includes('ui_surface_v1')) return false;
    const answers = Object.values(ERRANDS).map(([name]) => name);
    await this.request('ui_attach', { viewport: { ...viewport, isFullscreen: true }, answers });
    return true;
  }

  /** The owner first hears what was said before it came. */
  serve(owner: SurfaceOwner): void {
    this.#owner = owner;
    for (const message of this.#early.splice(0)) this.hear(message);
  }

  hear(message: object): void {
    const fields = message as Fields;
    const { type, subtype, plugin } = fields;
    if (type !== 'system' || !/^(ui_|commands_changed$)/.test(String(subtype))) return;
    if (this.#owner) return this.#owner.onPush(String(subtype), fields);
    const isOutdated = (earlier: Fields) =>
      subtype !== 'ui_log' && earlier.subtype === subtype && earlier.plugin === plugin;
    this.#early = [...this.#early.filter((each) => !isOutdated(each)), fields].slice(-KEPT_EARLY);
  }
}
