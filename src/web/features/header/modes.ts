import { EFFORTS, type Effort, type Mode } from '../../../contract/choices.ts';

export const MODE_LABELS: Record<Mode, string> = {
  default: 'Ask first',
  acceptEdits: 'Accept edits',
  plan: 'Plan',
  auto: 'Auto',
  dontAsk: 'Never ask',
  bypassPermissions: 'Bypass permissions',
};

export const MODE_DESCRIPTIONS: Record<Mode, string> = {
  default: 'Asks before edits and commands',
  acceptEdits: 'Edits files freely; asks before most commands',
  plan: 'Reads and proposes a plan before changing anything',
  auto: 'A model decides what is safe to run',
  dontAsk: 'Denies whatever no saved rule allows',
  bypassPermissions: 'Runs everything without asking',
};

export const EFFORT_LABELS: Record<Effort, string> = {
  low: 'Low',
  medium: 'Medium',
  high: 'High',
  xhigh: 'Extra high',
  max: 'Max',
};

/** The options of a select. A `selected` effort that is not offered stays, so that the field shows it. */
export function getEffortOptions(offered: readonly Effort[], selected: Effort | null | undefined) {
  const efforts = EFFORTS.filter((effort) => offered.includes(effort) || effort === selected);
  const entries = efforts.map((effort) => [
    effort,
    EFFORT_LABELS[effort] + (offered.includes(effort) ? '' : ' (not for this model)'),
  ]);
  return Object.fromEntries(entries) as Record<Effort, string>;
}

const CYCLE: Mode[] = ['default', 'acceptEdits', 'plan'];

/** Shift+Tab never reaches bypass; from any mode outside the cycle it leads to `default`. */
export function nextMode(mode: Mode): Mode {
  return CYCLE[CYCLE.indexOf(mode) + 1] ?? 'default';
}
