import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, test } from 'vitest';
import { accessibilityFaults, openPage } from '../rig/browser.ts';
import { startPushService } from '../rig/push-service.ts';
import { startSession } from '../rig/sessions.ts';
import { startRopewalk } from '../rig/start.ts';
import { expectState, inLog, openId, sidebar } from './frame.ts';

/** Chromium's own subscriptions are with Google, so these come from the test's service. */
function subscribeTo(subscription) {
  if (!isSecureContext) return;
  const made: any = { toJSON: () => subscription, unsubscribe: async () => true };
  PushManager.prototype.subscribe = async () => made;
  PushManager.prototype.getSubscription = async () => made;
}

/** Under test, every page believes that it has the focus. */
const setFocus = (page, hasFocus) =>
  page.evaluate((value) => {
    document.hasFocus = () => value;
    window.dispatchEvent(new Event(value ? 'focus' : 'blur'));
  }, hasFocus);

function countShows() {
  if (!isSecureContext) return;
  const prototype: any = ServiceWorkerRegistration.prototype;
  const { showNotification } = prototype;
  prototype.showNotification = function (...given) {
    void (globalThis as any).noteShown(given[0]);
    return showNotification.apply(this, given);
  };
}

test('a browser is notified once, by its page or else by push, and a click opens the session', async () => {
  const service = await startPushService();
  const world = await startRopewalk({ env: service.env });
  const { api } = world;
  const browser = service.subscribe((await api.notifications.pushKey()).key);
  const first = await startSession(world, undefined, { title: 'First' });
  const second = await startSession(world, undefined, { title: '<b>Second</b>' });

  const page = await openPage('about:blank', {
    permissions: ['notifications'],
    serviceWorkers: 'allow',
  });
  const context = page.context();
  const shownByPages: string[] = [];
  await context.exposeFunction('noteShown', (title) => shownByPages.push(title));
  await context.addInitScript(countShows);
  await context.addInitScript(subscribeTo, browser.subscription);
  const started = context.waitForEvent('serviceworker');
  await page.goto(world.signInUrl(first.id));
  const worker = await started;
  const onScreen = () =>
    worker.evaluate(async () => {
      const list = () => (globalThis as any).registration.getNotifications();
      const all = await navigator.locks.request('ropewalk-notifications', list);
      return all.map(({ title, silent }) => (silent ? `${title} (silent)` : title)).sort();
    });

  // A window that is only visible has not read the answer. Coming back to it brings the offer.
  await setFocus(page, false);
  await first.ask('one');
  await expect.poll(() => api.notifications.list()).toHaveLength(1);
  await expectState(page, 'Done');
  await setFocus(page, true);
  await expectState(page, 'Idle');
  await page.getByRole('button', { name: 'Turn on' }).click();
  await expect.poll(() => api.notifications.subscriptions()).toHaveLength(1);

  const tab = await context.newPage();
  await tab.goto(`${world.url}/usage`);
  await tab.getByRole('main').getByRole('heading').first().waitFor();
  await tab.keyboard.press('Control+,');
  await tab.getByRole('tab', { name: 'Notifications' }).click();
  await tab.getByRole('switch', { name: 'When a session fails' }).click();
  await expect
    .poll(() => api.notifications.subscriptions())
    .toMatchObject([{ kinds: ['needs-you', 'done'] }]);
  expect(await accessibilityFaults(tab)).toEqual([]);

  await first.ask('two');
  await second.ask('three');
  await expect.poll(onScreen).toEqual(['<b>Second</b>']);
  await tab.getByRole('button', { name: 'Send a test' }).click();
  await tab.getByText('Sent.').waitFor();
  await tab.close();
  await worker.evaluate(async () => {
    const scope: any = globalThis;
    const [notification] = await scope.registration.getNotifications();
    // A made-up click may neither extend the worker's life nor raise a window.
    const click = new scope.NotificationEvent('notificationclick', { notification });
    click.waitUntil = (work) => work.catch(() => {});
    scope.dispatchEvent(click);
  });
  await inLog(page, 'Echo: three');
  expect(openId(page)).toBe(second.id);

  // Read on another device, it is closed here.
  await first.ask('four');
  await expect.poll(onScreen).toEqual(['First']);
  await api.sessions.markSeen({ id: first.id });
  await expect.poll(onScreen).toEqual([]);
  expect(shownByPages).toEqual(['<b>Second</b>', 'First']);

  // With no page open, push takes over.
  const cdp = await context.newCDPSession(page);
  const registered = new Promise<any>((resolve) =>
    cdp.on('ServiceWorker.workerRegistrationUpdated', ({ registrations: [one] }) => {
      if (one) resolve(one);
    }),
  );
  await cdp.send('ServiceWorker.enable');
  const { registrationId } = await registered;
  const deliver = ({ text: data }) =>
    cdp.send('ServiceWorker.deliverPushMessage', { origin: world.url, registrationId, data });
  await page.goto('about:blank');
  await second.ask('five');
  await expect
    .poll(() => browser.pushes.map(({ notice }) => notice.kind))
    .toEqual(['test', 'done']);
  await deliver(browser.pushes[1]);
  await expect.poll(onScreen).toEqual(['<b>Second</b>']);
  await deliver(browser.pushes[1]);
  await expect.poll(onScreen).toEqual(['<b>Second</b> (silent)']);

  // The worker reports a subscription that the browser has changed.
  const [before] = await api.notifications.subscriptions();
  await worker.evaluate(subscribeTo, service.subscribe(browser.vapidKey).subscription);
  const renewSubscription = () =>
    worker.evaluate(() => {
      let renewed: unknown;
      const waitUntil = (work) => (renewed = work);
      dispatchEvent(Object.assign(new Event('pushsubscriptionchange'), { waitUntil }));
      return renewed;
    });
  await renewSubscription();
  const after = await api.notifications.subscriptions();
  expect(after).toMatchObject([{ kinds: before.kinds }]);
  expect(after[0].id).not.toBe(before.id);

  await world.stopHub();
  const requests: string[] = [];
  const otherServer = createServer((request, response) => {
    requests.push(JSON.stringify([request.url, request.headers]));
    response.writeHead(404).end();
  });
  await once(otherServer.listen(Number(new URL(world.url).port), '127.0.0.1'), 'listening');
  await renewSubscription().finally(() => otherServer.close().closeAllConnections());
  expect(requests).toContainEqual(expect.stringMatching(/challenge=.*Chrome/));
  expect(requests.join()).not.toContain(world.token);

  await page.goto(`${world.url}/s/${second.id}`);
  await page.getByRole('heading', { name: 'Cannot reach Ropewalk' }).waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);
  await world.startHub();
  await sidebar(page).getByText('First').waitFor();
  await inLog(page, 'Echo: five');
});
