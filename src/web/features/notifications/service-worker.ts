// Served as /sw.js. It caches nothing, so it cannot serve an old version of the app.
import { get, set } from 'idb-keyval';
import { HubVerifier } from '../../../client/hub-verifier.ts';
import type { Notice, PushPayload, Subscription } from '../../../contract/notifications.ts';
import { claim, closeSettled, type PushRecord, shared, show, subscribeOptions } from './display.ts';
import { unreachablePage } from './unreachable.ts';
import type { WorkerScope } from './worker-scope.ts';

declare const self: WorkerScope;

/** What a reverse proxy answers when the hub is away. */
const GATEWAY_ERRORS = [502, 503, 504];

self.addEventListener('install', (event) => {
  void self.skipWaiting();
  // Where browsers can, all but navigations go to the network without waking this worker.
  const routes = ['cors', 'no-cors', 'same-origin'].map((requestMode) => ({
    condition: { requestMode },
    source: 'network',
  }));
  event.waitUntil(event.addRoutes?.(routes));
});

// The page is then fetched while this worker starts.
self.addEventListener('activate', (event) =>
  event.waitUntil(self.registration.navigationPreload?.enable()),
);

self.addEventListener('fetch', (event) => {
  if (event.request.mode !== 'navigate') return;
  async function load(): Promise<Response> {
    const response = (await event.preloadResponse) ?? (await fetch(event.request));
    return GATEWAY_ERRORS.includes(response.status) ? unreachablePage() : response;
  }
  event.respondWith(load().catch(unreachablePage));
});

// Every push must show something: Safari ends the subscription otherwise, and Chrome shows a
// notice of its own. So a repeat takes the place of the first, in silence.
async function receive({ notice, ...standing }: PushPayload): Promise<void> {
  const [claimed] = await Promise.allSettled([
    claim(notice),
    closeSettled(self.registration, standing),
  ]);
  await show(self.registration, notice, claimed.status === 'rejected' || claimed.value);
}

self.addEventListener('push', (event) => event.waitUntil(receive(event.data.json())));

async function open({ sessionId, kind }: Notice): Promise<unknown> {
  const isFailedRun = !sessionId && kind === 'failed';
  const otherwise = isFailedRun ? '/schedules' : '/';
  const address = sessionId ? `/s/${encodeURIComponent(sessionId)}` : otherwise;
  const windows = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const pages = windows.filter(({ url }) => !/^\/api\/|[?&]compact/.test(url.slice(origin.length)));
  const page = pages.find(({ url }) => new URL(url).pathname === address) ?? pages[0];
  if (!page) return self.clients.openWindow(address);
  page.postMessage({ show: isFailedRun ? { page: 'schedules' } : sessionId && { sessionId } });
  return page.focus();
}

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data as Notice));
});

/** Over http, another local user's program can hold the hub's port. */
async function isHubListening({ proofKey }: PushRecord): Promise<boolean> {
  if (!proofKey) return origin.startsWith('https:');
  return new HubVerifier(origin, proofKey).isPinnedHubListening();
}

/** If the hub is out of reach, the page makes up for this when it next opens. */
async function renew(): Promise<void> {
  const record = await get<PushRecord>('push', shared);
  if (!record) return;
  // This gives the new subscription if the browser has made it already.
  const renewed = await self.registration.pushManager.subscribe(subscribeOptions(record.key));
  if (!(await isHubListening(record))) return;
  const response = await fetch('/api/push/subscriptions', {
    method: 'POST',
    headers: { authorization: `Bearer ${record.token}`, 'content-type': 'application/json' },
    body: JSON.stringify({ ...renewed.toJSON(), kinds: record.kinds, replaces: record.id }),
  });
  if (!response.ok) return;
  const { id } = (await response.json()) as Subscription;
  await set('push', { ...record, id }, shared);
}

self.addEventListener('pushsubscriptionchange', (event) => event.waitUntil(renew()));
