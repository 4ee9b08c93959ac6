// Runs only when named. SOAK_MINUTES sets its length. Linux only, as it reads /proc.
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright-core';
import { type Row, repeat } from '../report.ts';
import { type Bench, DIST, startBench } from '../rig.ts';
import { FIGURES, type Figures, startSampling } from '../soak/sample.ts';
import { trendOf } from '../soak/trend.ts';
import { runTurn, steadyWork } from '../soak/work.ts';

const MINUTES = Number(process.env.SOAK_MINUTES ?? 60);
const SESSIONS = 3;
const SAMPLE_MS = 15_000;
const SAMPLES_PER_VISIT = 4;
const SAMPLES_FILE = join(DIST, `../soak-${process.pid}.jsonl`);

type Sample = Figures & { minute: number; turns: number };

const rowOf = (page: Page, id: string) => page.locator(`nav a[href="/s/${id}"]`);

/** The first session stays open on the left throughout. The right pane has the focus. */
async function openBeside({ world, newPage }: Bench, [kept, visited]: string[]): Promise<Page> {
  const page = await newPage();
  page.setDefaultTimeout(120_000);
  await page.goto(world.signInUrl(kept));
  await rowOf(page, visited).click({ modifiers: ['Alt'] });
  await page.getByRole('log').nth(1).waitFor();
  return page;
}

async function soak(bench: Bench): Promise<Sample[]> {
  const { world } = bench;
  world.model.script = steadyWork(world);
  world.write(join(world.env.CLAUDE_CONFIG_DIR, 'settings.json'), {
    permissions: { allow: ['Write', 'Bash(seq:*)'] },
  });
  world.commitAll();
  const ids = await repeat(SESSIONS, async () => {
    return (await world.api.sessions.create({ cwd: world.project })).id;
  });
  const page = await openBeside(bench, ids);
  const sample = await startSampling(world, page);
  const start = performance.now();
  const minute = () => (performance.now() - start) / 60_000;
  const samples: Sample[] = [];
  let turns = 0;

  async function work(id: string): Promise<void> {
    while (minute() < MINUTES) {
      const lastLine = await runTurn(world, id, `Job ${++turns}`);
      // A page that had stopped drawing would be flat too.
      if (id === ids[0]) await page.getByRole('log').getByText(lastLine).waitFor();
    }
  }

  async function watch(): Promise<void> {
    for (let visit = 0; minute() < MINUTES; visit++) {
      await rowOf(page, ids[1 + (visit % (SESSIONS - 1))]).click();
      await repeat(SAMPLES_PER_VISIT, async () => {
        await sleep(SAMPLE_MS);
        if (minute() >= MINUTES) return;
        samples.push({ minute: minute(), turns, ...(await sample()) });
        appendFileSync(SAMPLES_FILE, `${JSON.stringify(samples.at(-1))}\n`);
      });
    }
  }

  await Promise.all([watch(), ...ids.map(work)]);
  return samples;
}

export default async function* (): AsyncIterable<Row> {
  if (!(MINUTES >= 3)) throw new Error('SOAK_MINUTES must be a number, and at least 3');
  console.log(`Soaking for ${MINUTES} minutes. The samples go to ${SAMPLES_FILE}`);
  await using bench = await startBench();
  const samples = await soak(bench);
  yield { measure: `Turns in ${MINUTES} minutes`, value: samples.at(-1)?.turns ?? 0, unit: '' };
  for (const [figure, { name, unit, slack }] of Object.entries(FIGURES)) {
    const points = samples.map((each) => ({ minute: each.minute, value: each[figure] }));
    const { early, late, perHour } = trendOf(points, MINUTES);
    yield { measure: `${name}, after the warm-up`, value: early, unit };
    yield { measure: '  at the end', value: late, unit, target: early + slack };
    yield { measure: '  slope, per hour', value: perHour, unit };
    if (!(late <= early + slack)) process.exitCode = 1;
  }
}
