import type { BulkyParts } from '../conversation/bulky-parts.ts';
import type { Conversation } from '../conversation/conversation.ts';
import type { GoalLoop } from '../goals/goal-loop.ts';
import type { LimitWait } from '../goals/limit-wait.ts';
import type { SessionInsights } from '../insights/insights.ts';
import type { Redactor } from '../mod-safety/redactor.ts';
import type { SessionModUi } from '../mod-ui/session-mod-ui.ts';
import type { Approvals } from './approvals.ts';
import type { MessageQueue } from './message-queue.ts';
import type { Place } from './place.ts';
import type { SessionRecord } from './record.ts';
import type { Services } from './services.ts';

/** What the pieces of one session share. */
export interface SessionParts {
  readonly services: Services;
  readonly record: SessionRecord;
  readonly place: Place;
  readonly conversation: Conversation;
  readonly bulky: BulkyParts;
  readonly queue: MessageQueue;
  readonly approvals: Approvals;
  readonly insights: SessionInsights;
  readonly modUi: SessionModUi;
  readonly redactor: Redactor;
  readonly goals: GoalLoop;
  readonly limit: LimitWait;
  /** Commits the record now. */
  save(): void;
  /** Call after any change: the session then saves itself, tells its watchers and moves on. */
  changed(): void;
}
