// Keeps this browser's push subscription, and the hub's copy of it, in line with the choices.
import { del, get, set } from 'idb-keyval';
import { create } from 'zustand';
import { untilAnswered } from '../../../client/retry.ts';
import type { NewSubscription } from '../../../contract/notifications.ts';
import { messageOf } from '../../../core/format.ts';
import { api, getProofKey } from '../../hub.ts';
import { takeToken } from '../sign-in/token.ts';
import { isActive, readPermission, useChoices, workerRegistration } from './device.ts';
import { type PushRecord, shared, subscribeOptions } from './display.ts';

/** `problem`: why this browser gets notifications only while a page is open. */
export const usePush = create<{ isBusy?: boolean; problem?: string }>(() => ({}));

async function subscribe(pushManager: PushManager, before: PushRecord | undefined) {
  const [{ key }, known] = await untilAnswered(() =>
    Promise.all([api.notifications.pushKey(), api.notifications.subscriptions()]),
  );
  // The hub drops one that its service calls dead, which the browser may not know.
  const isStale = before?.key !== key || !known.some(({ id }) => id === before.id);
  if (isStale) await (await pushManager.getSubscription())?.unsubscribe();
  const made = (await pushManager.subscribe(subscribeOptions(key))).toJSON() as NewSubscription;
  const { kinds } = useChoices.getState();
  const wanted = { endpoint: made.endpoint, keys: made.keys, kinds, replaces: before?.id };
  const { id } = await untilAnswered(() => api.notifications.subscribe(wanted));
  const [token, proofKey] = await Promise.all([takeToken(), getProofKey()]);
  await set('push', { id, key, kinds, token, proofKey } satisfies PushRecord, shared);
  useChoices.setState({ subscriptionId: id });
}

async function unsubscribe(pushManager: PushManager, { id }: PushRecord) {
  await untilAnswered(async () => {
    const known = await api.notifications.subscriptions();
    if (known.some((each) => each.id === id)) {
      await api.notifications.unsubscribe({ subscriptionId: id });
    }
  });
  await del('push', shared);
  useChoices.setState({ subscriptionId: null });
  await (await pushManager.getSubscription())?.unsubscribe();
}

async function align(): Promise<void> {
  const before = await get<PushRecord>('push', shared);
  if (!before && !isActive()) return;
  const { pushManager } = await workerRegistration();
  if (!pushManager) throw new Error('This browser has no web push.');
  if (isActive()) await subscribe(pushManager, before);
  else if (before) await unsubscribe(pushManager, before);
}

export async function syncPush(): Promise<void> {
  usePush.setState({ isBusy: true });
  try {
    await navigator.locks.request('ropewalk-push', align);
    usePush.setState({}, true);
  } catch (error) {
    usePush.setState({ problem: messageOf(error) }, true);
  }
}

/** Call from a click: browsers ask for the permission only then. */
export async function switchNotifications(isOn: boolean): Promise<void> {
  const isGranted = isOn && (await Notification.requestPermission()) === 'granted';
  readPermission();
  useChoices.setState({ isOn: isGranted, wasOffered: true });
  await syncPush();
}
