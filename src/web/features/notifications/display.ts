// Showing and closing notifications. Every tab and the service worker go through here.
import { createStore, update } from 'idb-keyval';
import type { NotificationKind } from '../../../contract/choices.ts';
import { LIMITS } from '../../../contract/limits.ts';
import type { Notice, Standing } from '../../../contract/notifications.ts';
import type { HubProofKey } from '../../../contract/wire.ts';

/** What the page and the service worker both know. */
export const shared = createStore('ropewalk-notifications', 'values');

/** Under the key `push`: what the worker needs to report a changed subscription, with no page. */
export interface PushRecord {
  id: string;
  key: string;
  token: string;
  /** Absent over https, and in a record from an earlier release. */
  proofKey?: HubProofKey | undefined;
  kinds: NotificationKind[];
}

/** True for the first caller in this browser. */
export async function claim({ id }: Notice): Promise<boolean> {
  let isFirst = false;
  const note = (shown: string[] = []) => {
    isFirst = !shown.includes(id);
    return isFirst ? [...shown, id].slice(-LIMITS.notifications) : shown;
  };
  await update('shown', note, shared);
  return isFirst;
}

/** Chromium forgets a notification if the list is read while that one is being shown. */
const inTurn = (work: () => Promise<void>) =>
  navigator.locks.request('ropewalk-notifications', work);

/** A session has one notification at most. One that is not `isNews` makes no sound. */
export function show(registration: ServiceWorkerRegistration, notice: Notice, isNews: boolean) {
  const options = {
    body: notice.body,
    tag: notice.sessionId ?? 'test',
    icon: '/icon-192.png',
    data: notice,
    timestamp: notice.at,
    renotify: isNews,
    silent: isNews ? null : true,
  };
  return inTurn(() => registration.showNotification(notice.title, options));
}

export function closeSettled(registration: ServiceWorkerRegistration, standing: Standing) {
  return inTurn(async () => {
    for (const notification of await registration.getNotifications()) {
      const { seq, kind } = notification.data as Notice;
      // A push can be ahead of a page.
      const isSettled = seq <= standing.position && !standing.open.includes(seq);
      if (isSettled && kind !== 'test') notification.close();
    }
  });
}

export const subscribeOptions = (key: string) => ({
  userVisibleOnly: true,
  applicationServerKey: key,
});
