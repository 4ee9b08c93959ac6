import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { NOTIFICATION_KINDS } from './choices.ts';
import { Done, QueryNumber } from './fields.ts';
import { LIMITS } from './limits.ts';
import { route } from './route.ts';

const Notice = z.object({
  id: z.string(),
  /** Counts up from 1. */
  seq: z.number(),
  kind: z.enum([...NOTIFICATION_KINDS, 'test']),
  /** Null for a test, and for a scheduled run that could not start. */
  sessionId: z.string().nullable(),
  title: z.string(),
  body: z.string(),
  at: z.number(),
  /** After this it is no longer worth delivering. */
  expiresAt: z.number(),
  /** False once it is answered, read, or overtaken by more work. */
  open: z.boolean(),
});
/** A notification. Browsers have taken that name. */
export type Notice = z.infer<typeof Notice>;

const Standing = z.object({
  /** The latest `seq`. Pass it as `after` to resume. */
  position: z.number(),
  /** The `seq` of each one that is still open. */
  open: z.array(z.number()),
});
export type Standing = z.infer<typeof Standing>;

const NoticeUpdate = Standing.extend({ added: z.array(Notice) });
export type NoticeUpdate = z.infer<typeof NoticeUpdate>;

/** What a push carries, encrypted. */
export type PushPayload = Standing & { notice: Notice };

const Kinds = z.array(z.enum(NOTIFICATION_KINDS)).max(NOTIFICATION_KINDS.length);
const SubscriptionId = z.string().min(1).max(64);

/** Its endpoint and keys are secrets, and are never given out. */
const Subscription = z.object({
  id: z.string(),
  /** The paired device's name; null for a browser signed in with the install's own token. */
  device: z.string().nullable(),
  /** The push service's host. */
  service: z.string(),
  kinds: Kinds,
  lastSentAt: z.number().nullable(),
  /** Why the last push did not go out. */
  problem: z.string().nullable(),
});
export type Subscription = z.infer<typeof Subscription>;

const NewSubscription = z.object({
  endpoint: z
    .string()
    .max(
      LIMITS.pushEndpointCharacters,
      `An endpoint can have at most ${LIMITS.pushEndpointCharacters} characters`,
    ),
  keys: z.object({ p256dh: z.string().max(100), auth: z.string().max(30) }),
  kinds: Kinds.default([...NOTIFICATION_KINDS]),
  replaces: SubscriptionId.optional().describe('The subscription that this browser had before'),
});
export type NewSubscription = z.infer<typeof NewSubscription>;

export const notifications = {
  list: route('GET', '/notifications', 'Recent notifications, oldest first').output(
    z.array(Notice),
  ),

  watch: route('GET', '/notifications/events', 'Notifications as they come')
    .input(
      z
        .object({
          after: QueryNumber.optional().describe('A `position`; by default, from now on'),
          subscriptionId: SubscriptionId.optional().describe(
            'Hold its pushes back a moment, for the caller to report them as shown',
          ),
        })
        .default({}),
    )
    .output(asyncIteratorObject(NoticeUpdate)),

  shown: route(
    'POST',
    '/push/subscriptions/{subscriptionId}/shown',
    'Say that a page has shown a notification, which then needs no push',
  )
    .input(z.object({ subscriptionId: SubscriptionId, seq: z.number() }))
    .output(Done),

  look: route(
    'POST',
    '/presence',
    'Keep sessions from notifying, while this stream is open and for a minute at most',
  )
    .input(
      z.object({
        sessionIds: z.array(z.string().max(200)).max(LIMITS.panes),
        idleMs: z.number().nonnegative().default(0).describe('Since the screen was last touched'),
      }),
    )
    .output(asyncIteratorObject(Done)),

  test: route(
    'POST',
    '/notifications/test',
    'Send a test to one subscription, or to all of them and every open page',
  )
    .input(z.object({ subscriptionId: SubscriptionId.optional() }).default({}))
    .output(z.array(Subscription)),

  pushKey: route('GET', '/push/key', "This install's public VAPID key").output(
    z.object({ key: z.string() }),
  ),

  subscribe: route('POST', '/push/subscriptions', 'Add or change a subscription')
    .input(NewSubscription)
    .output(Subscription),

  subscriptions: route(
    'GET',
    '/push/subscriptions',
    'Push subscriptions; for a remote device, its own',
  ).output(z.array(Subscription)),

  unsubscribe: route(
    'DELETE',
    '/push/subscriptions/{subscriptionId}',
    'Remove a subscription, named by its id or a unique prefix',
  )
    .input(z.object({ subscriptionId: SubscriptionId }))
    .output(Done),
};
