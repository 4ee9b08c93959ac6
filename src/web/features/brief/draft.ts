import type { Brief } from '../../../contract/briefs.ts';
import type { GoalDraft } from '../goal/draft.ts';

/** A brief as it is written. It is part of the composer's draft, whose files go with it. */
export interface BriefDraft {
  parts: Brief;
  /** The form stands in place of the message box. */
  isOpen: boolean;
  /** "Done when" is to be the goal, with this check and these caps. */
  goal?: GoalDraft;
  /** The check and caps while the goal is switched off. */
  inactiveGoal?: GoalDraft;
  /** The saved brief that it came from. */
  name?: string;
  /** That brief's parts at the time, to detect a newer save. */
  savedParts?: Brief;
}

export const hasGoalDetails = (goal: GoalDraft | undefined) =>
  Object.values(goal ?? {}).some(Boolean);
