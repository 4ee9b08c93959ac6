// Every procedure of the API, by every way in, for each kind of caller. What a caller may do is
// spelt out here, so a new procedure fails this test unless it is refused or named.
import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import WebSocket from 'ws';
import { connect } from '../src/client/connection.ts';
import { apiContract } from '../src/contract/index.ts';
import { names, proceduresOf, validInput } from './rig/contract.ts';
import { dialAsRogue } from './rig/rogue-host.ts';
import { startRopewalk } from './rig/start.ts';
import { writeTranscript } from './rig/transcripts.ts';

const PROCEDURES = proceduresOf(apiContract);

const FOR_ANY_DEVICE = names(`
  devices.me history.search hub.status hub.watch messages.upload projects.list sessions.list
  sessions.watch notifications.list notifications.look notifications.pushKey notifications.shown
  notifications.subscribe notifications.subscriptions notifications.test notifications.unsubscribe
  notifications.watch`);

const WITH_REMOTE_CONTROL = names(`
  changes.branch changes.hunks changes.lines changes.list changes.watch
  conversation.around conversation.attachment conversation.export conversation.find
  conversation.later conversation.output conversation.page conversation.watch
  families.dismissSuggestion families.get families.startSuggestion families.stop families.stopChild
  families.watch goals.cancelContinue goals.clear goals.pause goals.resume goals.rounds goals.set
  insights.stopTask insights.taskOutput insights.watch
  messages.cancel messages.edit messages.queue messages.send messages.sendNow messages.setEditing
  modUi.act modUi.clientCode modUi.clientEvent modUi.draw modUi.pane modUi.reply modUi.state
  requests.settle sessions.end sessions.get sessions.interrupt sessions.markSeen sessions.wait
  sessions.warm library.list library.read library.status library.watch
  memory.get memory.history memory.watch
  projects.get projects.pause projects.resolve projects.resume projects.threads projects.watch`);

const FROM_A_SESSION = names(`
  conversation.export conversation.output conversation.page conversation.watch folders.inspect
  folders.rules goals.rounds history.search history.usage hub.settings hub.status hub.watch
  machine.doctor machine.hooks machine.storage messages.queue mods.list rewinds.list rewinds.points sections.list
  sessions.end sessions.get sessions.interrupt sessions.list sessions.wait sessions.watch trash.list
  worktrees.get`);

const UP_TO_ITS_OWN_MODE = names('messages.send sessions.create sessions.fork sessions.update');

/** A refusal's code and words, or else the answer; of a stream, its first event. */
type Way = (procedure, input) => Promise<{ code?: string; message?: string; answer?: unknown }>;

const through =
  (client): Way =>
  async (procedure, input) => {
    const stop = new AbortController();
    try {
      const output = await procedure.call(client, input, { signal: stop.signal });
      return { answer: typeof output?.next === 'function' ? await output.next() : output };
    } catch (error) {
      return { code: error.code, message: error.message };
    } finally {
      stop.abort();
    }
  };

/** The JSON body, or the text of a stream up to its first event. */
async function readAnswer(response: Response) {
  if (response.headers.get('content-type').includes('json')) return response.json();
  let text = '';
  for await (const part of response.body.pipeThrough(new TextDecoderStream())) {
    text += part;
    if (/data: .*\n/.test(text)) break;
  }
  return text;
}

const overRpc =
  (world, headers): Way =>
  async ({ name }, input) => {
    const response = await fetch(`${world.url}/rpc/${name.replace('.', '/')}`, {
      method: 'POST',
      headers: { ...headers, 'content-type': 'application/json' },
      body: JSON.stringify({ json: input }),
    });
    const body = await readAnswer(response);
    return response.ok ? { answer: body.json ?? body } : (body.json ?? body);
  };

const overRest =
  (world, headers): Way =>
  async ({ route: { method, path } }, input = {}) => {
    const filled = path.replace(/\{\+?(\w+)\}/g, (_, field) => encodeURIComponent(input[field]));
    const query = new URLSearchParams(
      Object.entries(method === 'GET' ? input : {}).flatMap(([field, value]) =>
        Array.isArray(value) ? value.map((each) => [`${field}[]`, each]) : [[field, value]],
      ),
    );
    const response = await fetch(`${world.url}/api${filled}?${query}`, {
      method,
      headers: { ...headers, 'content-type': 'application/json' },
      body: method === 'GET' ? undefined : JSON.stringify(input),
    });
    return response.ok ? { answer: await readAnswer(response) } : response.json();
  };

function overSocket(world, token) {
  const connection = connect({ url: world.url, token, WebSocket: WebSocket as any });
  onTestFinished(() => connection.close());
  return through(connection.api);
}

const bearer = (token) => (token ? { authorization: `Bearer ${token}` } : {});
const overHttp = (world, headers) => [overRest(world, headers), overRpc(world, headers)];

async function pair(world, role) {
  const { code, deviceId } = await world.api.devices.pair({ role });
  const body = JSON.stringify({ code });
  return {
    deviceId,
    ...(await (await fetch(`${world.url}/sign-in`, { method: 'POST', body })).json()),
  };
}

/** Each outcome in words, by procedure. Every way in must give the same refusal. */
async function walk(ways: Way[], target: object, procedures = PROCEDURES) {
  const outcomes: Record<string, string> = {};
  for (const procedure of procedures) {
    const input = validInput(procedure, target);
    const all = await Promise.all(ways.map((way) => way(procedure, input)));
    const words = all.map(({ code, message }) => (code ? `${code}: ${message}` : 'Answered'));
    expect
      .soft(new Set(all.map(({ code }) => code)).size, `${procedure.name}: ${words.join()}`)
      .toBe(1);
    outcomes[procedure.name] = `${words[0]} ${JSON.stringify(all.map(({ answer }) => answer))}`;
  }
  return outcomes;
}

/** Those whose outcome is not this refusal. */
const spared = (outcomes: object, refusal: RegExp) =>
  new Set(Object.keys(outcomes).filter((name) => !refusal.test(outcomes[name])));

const only = (list: string[]) => PROCEDURES.filter(({ name }) => list.includes(name));
const call = (way: Way, name: string, input: object) => way(only([name])[0], input);

async function statusOf(world, path, headers = {}) {
  const [response] = await once(request(world.url, { path, headers }).end(), 'response');
  return { status: response.statusCode, body: await text(response) };
}

async function upgrade(world, path, token, headers = {}) {
  const protocols = ['ropewalk', ...(token ? [`token.${token}`] : [])];
  const options = { headers: { ...bearer(token), ...headers } };
  const socket = new WebSocket(world.url + path, protocols, options);
  return once(socket, 'open').then(() => socket.close(), String);
}

async function expectNobodyGetsIn(world, target) {
  const revoked = await pair(world, 'owner');
  expect(await upgrade(world, '/ws', revoked.token)).toBeUndefined();
  await world.api.devices.revoke({ deviceId: revoked.deviceId });
  const task = await world.api.schedules.create({ name: 'x', prompt: 'x', cwd: world.project });
  const { token: tasksToken } = await world.api.schedules.issueToken({ schedule: task.id });
  const { secret: hostsSecret } = await dialAsRogue(world, 'laptop', {});
  await world.api.hosts.retry({ name: 'laptop' });

  for (const token of [undefined, revoked.token]) {
    const outcomes = await walk(overHttp(world, bearer(token)), target);
    expect(spared(outcomes, /^UNAUTHORIZED/)).toEqual(new Set());
  }
  for (const token of [undefined, revoked.token, tasksToken, hostsSecret]) {
    expect(await statusOf(world, '/api/status', bearer(token))).toMatchObject({ status: 401 });
    // With no socket, no call can be made over one.
    expect(await upgrade(world, '/ws', token)).toContain('401');
  }

  // What is not in the contract: each door takes its own key alone.
  for (const path of ['/sign-in', '/dial', `/triggers/${task.id}`, `/triggers/${task.id}/github`]) {
    for (const token of [undefined, revoked.token, world.token, hostsSecret]) {
      const sent = {
        method: 'POST',
        headers: bearer(token),
        body: JSON.stringify({ code: token }),
      };
      expect((await fetch(world.url + path, sent)).status, path).toBe(401);
    }
  }
  for (const token of [undefined, revoked.token, world.token, tasksToken]) {
    expect(await upgrade(world, '/dial', token)).toContain('401');
  }
  const owner = bearer(world.token);
  const cookie = `token=${world.token}`;
  expect(await statusOf(world, '/api/sessions', owner)).toMatchObject({ status: 200 });
  expect(await statusOf(world, `/api/sessions?${cookie}`, { cookie })).toMatchObject({
    status: 401,
  });
  expect((await statusOf(world, '/assets/../../hub.js')).body).toMatch(/^<!doctype html>/i);

  const doors = names(
    '/ /api/sessions /api/openapi.json /rpc/hub/status /sign-in /dial /triggers/x',
  );
  const foreigners = [
    { origin: 'http://127.0.0.1:1' },
    { origin: 'null' },
    { host: 'example.test' },
  ];
  for (const foreign of foreigners) {
    for (const path of doors) {
      expect(await statusOf(world, path, { ...owner, ...foreign }), path).toMatchObject({
        status: 403,
      });
    }
    expect(await upgrade(world, '/ws', world.token, foreign)).toContain('403');
    expect(await upgrade(world, '/dial', hostsSecret, foreign)).toContain('403');
  }
  expect(await upgrade(world, '/ws', world.token, { origin: world.url })).toBeUndefined();
}

async function expectDeviceKeptToItsScope(world, hidden, shared) {
  const { token } = await pair(world, 'remote');
  const ways = [...overHttp(world, bearer(token)), overSocket(world, token)];
  const asOwner = /^FORBIDDEN: .*owner/;

  const outside = await walk(ways, { ...hidden, query: 'Walrus', wait: true, among: hidden.ids });
  expect(spared(outside, asOwner)).toEqual(new Set([...FOR_ANY_DEVICE, ...WITH_REMOTE_CONTROL]));
  const unseen = /^(FORBIDDEN: .*owner|NOT_FOUND: .*connected to Remote Control)/;
  expect(spared(outside, unseen)).toEqual(new Set(FOR_ANY_DEVICE));
  for (const name of FOR_ANY_DEVICE) {
    expect(outside[name], name).not.toMatch(new RegExp(`${hidden.id}|Private|laptop`));
  }

  // Remote Control opens what is named above, and nothing else.
  const refused = PROCEDURES.filter(({ name }) => asOwner.test(outside[name]));
  expect(spared(await walk(ways, shared, refused), asOwner)).toEqual(new Set());
  // With no text, a message or a goal gets past the guard and starts nothing.
  const empty = { ...shared, text: '', condition: 'clear' };
  const harmless = WITH_REMOTE_CONTROL.filter((name) => !/sessions\.warm|goals\.set/.test(name));
  for (const procedure of only(harmless)) {
    const { code, message } = await ways[2](procedure, validInput(procedure, empty));
    expect.soft(`${code}: ${message}`, procedure.name).not.toMatch(unseen);
  }

  const { id } = shared;
  const overreaching: [string, object, RegExp][] = [
    ['sessions.get', { id: hidden.id.slice(0, 8) }, unseen],
    ['messages.send', { id, text: ' /config model=haiku' }, asOwner],
    ['messages.edit', { id, messageId: 'x', text: '/déployer.prod' }, asOwner],
    ['goals.set', { id, condition: 'x', check: 'true' }, asOwner],
    ['requests.settle', { id, requestId: 'x', answer: { type: 'allow', always: true } }, asOwner],
    ['projects.get', { id, project: 'Private plans' }, unseen],
    ['sessions.get', { id: hidden.id, project: shared.project }, unseen],
    ['families.stopChild', { id, childId: hidden.id }, /^NOT_FOUND/],
    ['projects.resolve', { ...shared, thread: hidden.id, resolved: true }, /^NOT_FOUND/],
    ['history.search', { query: 'Walrus', host: 'laptop' }, /^NOT_FOUND/],
  ];
  for (const [name, input, refusal] of overreaching) {
    for (const way of ways) {
      const { code, message } = await call(way, name, input);
      expect.soft(`${code}: ${message}`, name).toMatch(refusal);
    }
  }
}

async function expectSessionKeptToItsMode(world, target) {
  const { sessions } = world.api;
  const caller = await sessions.create({ cwd: world.project, mode: 'acceptEdits' });
  // The CLI marks its calls over HTTP. Over a socket it only follows conversations.
  const ways = overHttp(world, { ...bearer(world.token), 'x-ropewalk-from-session': caller.id });
  await sessions.update({ id: target.id, mode: 'auto' });
  const outcomes = await walk(ways, { ...target, mode: 'auto' });
  const byPerson = /^FORBIDDEN: Only a person/;
  expect(spared(outcomes, byPerson)).toEqual(new Set([...FROM_A_SESSION, ...UP_TO_ITS_OWN_MODE]));
  expect(spared(outcomes, /^FORBIDDEN/)).toEqual(new Set(FROM_A_SESSION));

  const [{ id }, cwd] = [caller, world.project];
  const overreaching: [string, object][] = [
    ['sessions.create', { cwd: world.root, mode: 'acceptEdits' }],
    ['sessions.create', { cwd, trust: true }],
    ['sessions.create', { cwd, host: 'laptop' }],
    ['sessions.create', { cwd, goal: { condition: 'x', check: 'true' } }],
    ['sessions.create', { cwd, sandbox: { sites: ['example.test'] } }],
    ['sessions.fork', { id, cwd: world.root }],
    ['sessions.update', { id, extraDirs: [world.root] }],
  ];
  for (const [name, input] of overreaching) {
    for (const way of ways) {
      expect.soft((await call(way, name, input)).code, JSON.stringify(input)).toBe('FORBIDDEN');
    }
  }
}

test('each procedure refuses a stranger, and a device or a session outside its scope', async () => {
  const world = await startRopewalk();
  const { api } = world;
  async function furnish(name: string, remoteControl: boolean) {
    const { id } = writeTranscript(world, { turns: [[`${name} Walrus`, 'Yes']] });
    await expect.poll(() => api.sessions.get({ id })).toBeDefined();
    const project = await api.projects.create({ name: `${name} plans`, cwd: world.project });
    await api.sessions.file({ ids: [id, project.sessionId], remoteControl });
    return { id, ids: [id], sessionIds: [id], project: project.id, cwd: world.project };
  }
  const [hidden, shared] = [await furnish('Private', false), await furnish('Shared', true)];
  const hits = async () => (await api.history.search({ query: 'Walrus', wait: true })).hits;
  await expect.poll(hits).toHaveLength(2);

  await expectNobodyGetsIn(world, hidden);
  await expectDeviceKeptToItsScope(world, hidden, shared);
  await expectSessionKeptToItsMode(world, hidden);
});
