import { DEFAULT_SETTINGS } from '../contract/choices.ts';
import type { Settings } from '../contract/system.ts';
import { paths } from '../node/paths.ts';
import { openState } from '../node/state-database.ts';
import { trackRevocations } from './auth/revocations.ts';
import { HUB_MIGRATIONS } from './migrations.ts';

/** What the hub keeps. */
export class HubStore {
  readonly db = openState(paths.hubDatabase, HUB_MIGRATIONS);

  constructor() {
    trackRevocations(this.db);
  }

  /** Tells this hub from others that use the same machine. It is no secret. */
  get id(): string {
    return (this.db.get('SELECT id FROM hub') as { id: string }).id;
  }

  get settings(): Settings {
    const rows = this.db.all<{ key: string; value: string }>('SELECT key, value FROM settings');
    const chosen = rows.filter(({ key }) => key in DEFAULT_SETTINGS);
    const entries = chosen.map(({ key, value }) => [key, JSON.parse(value) as unknown]);
    return { ...DEFAULT_SETTINGS, ...Object.fromEntries(entries) } as Settings;
  }

  changeSettings(change: Partial<Settings>): void {
    this.db.transaction(() => {
      for (const [key, value] of Object.entries(change)) {
        if (value === undefined) continue;
        this.db.run('INSERT OR REPLACE INTO settings VALUES (?, ?)', key, JSON.stringify(value));
      }
    });
  }

  get lastPort(): number | undefined {
    return this.db.get<{ port: number }>('SELECT port FROM listener')?.port;
  }

  rememberPort(port: number): void {
    if (port === this.lastPort) return;
    this.db.eventually(() => this.db.run('INSERT OR REPLACE INTO listener VALUES (1, ?)', port));
  }
}
