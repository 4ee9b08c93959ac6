import type { Check } from '../../contract/system.ts';
import type { Database } from '../../node/database.ts';
import { hasRoom } from '../../node/disk.ts';
import { paths } from '../../node/paths.ts';
import { claudeConfigDir } from '../transcripts/locate.ts';
import { damagedCaches } from './cache.ts';

const NEWS_MS = 3600_000;

/** What the host knows without reading its files through, which `ropewalk doctor` does itself. */
export async function storageChecks({ damage }: Database): Promise<Check[]> {
  const checks: Check[] = [];
  const full = [paths.home, claudeConfigDir()].find((folder) => !hasRoom(folder));
  if (full) {
    const detail = `The disk that holds ${full} is full, so no turn starts.`;
    checks.push({ name: 'Disk', status: 'error', detail, fix: 'Make room there.' });
  }
  if (damage) checks.push({ name: 'Records', status: 'error', detail: damage.message, fix: null });
  for (const [name, at] of damagedCaches) {
    checks.push({
      name: `Cache of ${name}`,
      status: 'warning',
      detail: 'It was damaged, and is built anew from the transcripts. Nothing is lost.',
      fix: null,
      minor: Date.now() - at > NEWS_MS,
    });
  }
  return checks;
}
