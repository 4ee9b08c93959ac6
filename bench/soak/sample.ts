import { readdirSync } from 'node:fs';
import type { Page } from 'playwright-core';
import type { World } from '../../test/rig/world.ts';
import { residentMiB } from '../processes.ts';
import { repeat } from '../report.ts';

const descriptors = (pid: number) => readdirSync(`/proc/${pid}/fd`).length;

/** What is sampled, and by how much each may grow between the two windows. */
export const FIGURES = {
  hubMiB: { name: "The hub's memory (RSS)", unit: 'MiB', slack: 3 },
  hubDescriptors: { name: "The hub's descriptors", unit: '', slack: 2 },
  hostMiB: { name: "The host's memory (RSS)", unit: 'MiB', slack: 5 },
  hostDescriptors: { name: "The host's descriptors", unit: '', slack: 2 },
  pageHeapKB: { name: "The page's JavaScript heap", unit: 'kB', slack: 1000 },
  pageNodes: { name: "The page's DOM nodes", unit: '', slack: 500 },
  pageListeners: { name: "The page's listeners", unit: '', slack: 30 },
  rendererMiB: { name: "The renderer's memory (RSS)", unit: 'MiB', slack: 20 },
  rendererDescriptors: { name: "The renderer's descriptors", unit: '', slack: 4 },
} as const;

export type Figures = Record<keyof typeof FIGURES, number>;

async function rendererOf(page: Page): Promise<number> {
  const browser = await page.context().browser()?.newBrowserCDPSession();
  const all = await browser?.send('SystemInfo.getProcessInfo');
  // Any other renderer is a spare one, and idle.
  const [busiest] = (all?.processInfo ?? [])
    .filter(({ type }) => type === 'renderer')
    .sort((a, b) => b.cpuTime - a.cpuTime);
  if (!busiest) throw new Error('The page has no renderer');
  return busiest.id;
}

/** The processes are found once, so that one that is replaced fails the run. */
export async function startSampling(world: World, page: Page): Promise<() => Promise<Figures>> {
  const hub = (await world.api.hub.status()).pid;
  const host = JSON.parse(world.read(`${world.env.ROPEWALK_HOME}/private/host.json`)).pid;
  const renderer = await rendererOf(page);
  const devtools = await page.context().newCDPSession(page);
  async function afterCollection() {
    await devtools.send('HeapProfiler.collectGarbage');
    const [heap, dom] = await Promise.all([
      devtools.send('Runtime.getHeapUsage'),
      devtools.send('Memory.getDOMCounters'),
    ]);
    return { ...heap, ...dom };
  }
  return async () => {
    // The page goes on making garbage between a collection and the count.
    const [live] = (await repeat(2, afterCollection)).sort((a, b) => a.usedSize - b.usedSize);
    return {
      hubMiB: residentMiB(hub),
      hubDescriptors: descriptors(hub),
      hostMiB: residentMiB(host),
      hostDescriptors: descriptors(host),
      pageHeapKB: live.usedSize / 1000,
      pageNodes: live.nodes,
      pageListeners: live.jsEventListeners,
      rendererMiB: residentMiB(renderer),
      rendererDescriptors: descriptors(renderer),
    };
  };
}
