import type { Page } from 'playwright-core';
import { ONE_PANE } from '../../src/core/layout/layout.ts';
import { timed } from '../report.ts';
import { composerOf, keyToWord } from '../rig.ts';
import type { Stage } from './stage.ts';

export const SURFACES = ['API', 'CLI', 'web'] as const;
export type Surface = (typeof SURFACES)[number];

/** `made` is what `before` returned. Neither `before` nor `after` is timed. */
export interface Feature {
  name: string;
  before?: (stage: Stage) => unknown;
  after?: (stage: Stage, made: any) => unknown;
  API?: (stage: Stage, made: any) => Promise<unknown>;
  /** The arguments. A `-` among them reads the stage's text. */
  CLI?: (stage: Stage, made: any) => string[];
  /** The session on which the page opens; by default the live one. */
  on?: 'big' | 'projectSession';
  /** Returns the time, which as a rule runs from the last input event to the painted result. */
  web?: (page: Page, stage: Stage, made: any) => Promise<number>;
}

/** Types a command into the palette, ready for Enter. */
export async function findCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press('Control+K');
  await page.getByRole('dialog').getByRole('combobox').fill(title);
  await page.getByRole('option', { name: title, selected: true }).waitFor();
}

/** Runs a command of the palette, until the page shows `word`. */
export const command = (title: string, word: string) => async (page: Page) => {
  await findCommand(page, title);
  return keyToWord(page, 'Enter', word);
};

async function inCli(feature: Feature, stage: Stage, made: unknown): Promise<void> {
  const args = feature.CLI(stage, made);
  const input = args.includes('-') ? stage.text : undefined;
  const { code, stderr } = await stage.world.run(args, { input });
  if (code !== 0) throw new Error(`It exited with ${code}: ${stderr}`);
}

/** In a page with an empty cache, so that the feature's code is fetched too. */
async function inPage(feature: Feature, stage: Stage, made: unknown): Promise<number> {
  await stage.api.layouts.remember({ layout: ONE_PANE });
  await using page = await stage.bench.newPage();
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.goto(stage.world.signInUrl(stage[feature.on ?? 'id']));
  await composerOf(page).waitFor();
  if (feature.on === 'big') await page.getByText(stage.marker).waitFor();
  await page.waitForLoadState('networkidle');
  return await feature.web(page, stage, made);
}

export async function timeFeature(feature: Feature, surface: Surface, stage: Stage) {
  const made = await feature.before?.(stage);
  try {
    if (surface === 'web') return await inPage(feature, stage, made);
    return await timed(() =>
      surface === 'API' ? feature.API(stage, made) : inCli(feature, stage, made),
    );
  } finally {
    await feature.after?.(stage, made);
  }
}
