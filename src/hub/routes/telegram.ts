import type { TelegramStatus } from '../../contract/telegram.ts';
import { isLoopbackHost } from '../../core/loopback.ts';
import { badRequest, conflict } from '../../node/errors.ts';
import { kitLoader } from '../../node/kit-loader.ts';
import { logFailure } from '../../node/log.ts';
import { Turns } from '../../node/turns.ts';
import { Wakeup } from '../../node/wakeup.ts';
import type { Hub } from '../hub.ts';
import type * as Bundle from '../telegram/telegram-main.ts';
import { os } from './implementer.ts';

const loadBundle = kitLoader<typeof Bundle>('telegram');

const OFF: TelegramStatus = {
  bot: null,
  chat: null,
  scope: 'remote-control',
  waiting: 0,
  problem: null,
};

/** The token travels in the path, so it leaves this machine only over TLS. */
function checkedAddress(given: string | undefined): string {
  const text = given || process.env.ROPEWALK_TELEGRAM_API || 'https://api.telegram.org';
  const url = URL.parse(text);
  const isLocal = url?.protocol === 'http:' && isLoopbackHost(url.host);
  if (!url || (url.protocol !== 'https:' && !isLocal) || url.href !== url.origin + url.pathname) {
    throw badRequest('The Bot API address must be a plain https address, or http on this machine.');
  }
  return url.href.replace(/\/+$/, '');
}

export function telegramRoutes(hub: Hub) {
  const changed = new Wakeup();
  const turns = new Turns();
  let telegram: Bundle.Telegram | undefined;
  const status = () => telegram?.status ?? OFF;

  async function load(): Promise<Bundle.Telegram> {
    const bundle = await loadBundle();
    telegram ??= new bundle.Telegram(hub, () => changed.notify());
    return telegram;
  }
  const resumed = hub.store.db.get('SELECT 1 FROM telegram') ? load() : undefined;
  resumed?.catch(logFailure('Starting Telegram'));

  async function withBot(): Promise<Bundle.Telegram> {
    await resumed;
    if (!telegram?.status) throw conflict('Telegram is off. Give it a bot token first.');
    return telegram;
  }

  /** One change at a time. */
  const change = (work: () => Promise<unknown>) => turns.take(work).then(status);

  return {
    telegram: {
      status: os.telegram.status.handler(async () => {
        await resumed;
        return status();
      }),
      watch: os.telegram.watch.handler(async ({ signal }) => {
        await resumed;
        return changed.follow(status, signal);
      }),
      connect: os.telegram.connect.handler(({ input }) =>
        change(async () => {
          const address = checkedAddress(input.apiUrl ?? status().bot?.apiUrl);
          const problem = await (telegram ?? (await load())).connect(input.token, address);
          if (problem) throw badRequest(problem.message);
        }),
      ),
      configure: os.telegram.configure.handler(({ input }) =>
        change(async () => (await withBot()).configure(input.scope)),
      ),
      pair: os.telegram.pair.handler(() => turns.take(async () => (await withBot()).pair())),
      unpair: os.telegram.unpair.handler(() => change(async () => (await withBot()).unpair())),
      disconnect: os.telegram.disconnect.handler(() =>
        change(async () => {
          await resumed;
          await telegram?.disconnect();
        }),
      ),
    },
  };
}
