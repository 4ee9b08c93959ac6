// A check that cannot fail proves nothing, so each is shown evidence of what it is there to find.
import { expect, test } from 'vitest';
import { violationsIn } from './all.ts';

const user = (token: string, more = {}) => ({
  id: token,
  kind: 'user',
  text: `task ${token} say`,
  ...more,
});
const said = (token: string) => ({
  id: `${token} answer`,
  kind: 'assistant',
  text: `Answer to ${token}`,
});
const turn = (token: string) => ({
  id: `${token} turn`,
  kind: 'turn',
  turn: { outcome: 'completed' },
});
const answered = (token: string) => [user(token), said(token), turn(token)];

function session(id: string, fields: object, items: object[], queue: object[] = []) {
  const row = { id, title: id, pid: null, pending: [], queued: queue.length, ...fields };
  return { row, session: row, items, queue, before: null };
}

/** A ran m0's command and had a child for m1. B was killed under m2, with m3 queued. */
function soundEvidence(): any {
  const call = { name: 'Bash', status: 'ok', input: { command: 'echo m0 >> ran' } };
  const from = { kind: 'report', title: 'cm1', outcome: 'done' };
  const loaded = [
    session('A', { state: 'done', pid: 3 }, [
      user('m0'),
      { id: 'call', kind: 'tool', tool: call },
      said('m0'),
      turn('m0'),
      ...answered('m1'),
      user('rcm1', { from }),
      said('rcm1'),
      turn('rcm1'),
    ]),
    session(
      'B',
      { state: 'failed' },
      [user('m2'), { id: 'crash', kind: 'error', text: 'Killed', at: 30 }],
      [{ ...user('m3'), status: 'held' }],
    ),
    session('cm1', { state: 'done', parentId: 'A' }, answered('cm1')),
  ];
  const ranOnce = (token: string) => ({ runs: 1, answer: said(token).text });
  return {
    sent: ['m0', 'm1', 'm2', 'm3'].map((token) => ({ token, at: 10, isAccepted: true })),
    heard: {
      m0: { ...ranOnce('m0'), call: { pid: 3, at: 15 } },
      m1: { ...ranOnce('m1'), hasChild: true },
      m2: { runs: 1 },
      cm1: ranOnce('cm1'),
      rcm1: ranOnce('rcm1'),
    },
    verdicts: [{ token: 'm0', type: 'allow', isAccepted: true }],
    blows: [{ kind: 'kill', sessionId: 'B', from: 20, until: 20 }],
    paused: new Set(),
    ran: ['m0'],
    processes: [
      { pid: 1, role: 'hub' },
      { pid: 2, role: 'host' },
      { pid: 3, parent: 2, role: 'claude', sessionId: 'A', mark: 'a' },
      { pid: 4, parent: 0, role: 'other', sessionId: 'A', mark: 'a' },
    ].map((one) => ({ command: one.role, ...one })),
    loaded,
    clients: [
      structuredClone({
        name: 'laptop',
        list: new Map(loaded.map(({ row }) => [row.id, row])),
        views: new Map([['A', loaded[0]]]),
      }),
    ],
  };
}

const denial = { token: 'm0', type: 'deny', isAccepted: true };
const stray = (more: object) => ({ pid: 9, parent: 0, command: 'stray', ...more });

const DOCTORED: Record<string, (evidence: any, a: any, b: any) => unknown> = {
  'messages: m3 is shown nowhere': (_, _a, b) => b.queue.pop(),
  'messages: cm1 is shown nowhere': ({ loaded, heard }) => loaded.pop() && delete heard.cm1,
  'messages: rcm1 is shown nowhere': ({ heard }, a) => a.items.splice(-3) && delete heard.rcm1,
  'messages: m1 is shown 2 times': (_, a) => a.items.push(...answered('m1')),
  'messages: m1 ran 2 times': ({ heard }) => heard.m1.runs++,
  'messages: m1 is twice in': ({ heard }) => (heard.m1.isDoubled = true),
  'messages: m3 is shown as queued, but': ({ heard }) => (heard.m3 = { runs: 1 }),
  'messages: m2 has no end': (_, _a, b) => b.items.pop(),
  'messages: m2 was interrupted by no kill': ({ blows }) => (blows[0].sessionId = 'A'),
  'messages: m0 is shown as answered, but the model never': ({ heard }) => delete heard.m0,
  'messages: m0 is shown as answered, without': (_, a) => a.items.splice(2, 1),
  'messages: rcm1 says "done"': ({ heard }) => delete heard.cm1.answer,
  'tools: m0 ran 2 times': ({ ran }) => ran.push('m0'),
  'tools: m1 ran with no approval': ({ ran }) => ran.push('m1'),
  'tools: m0 ran with no approval': ({ verdicts }) => (verdicts[0].isLate = true),
  'tools: m0 ran though it was denied': ({ verdicts }) => verdicts.push(denial),
  'tools: m0 was both allowed and denied': ({ verdicts }) => verdicts.push(denial),
  'tools: m0 is shown as done, but never ran': ({ ran }) => ran.pop(),
  'tools: m0 ran, but is shown as denied': (_, a) => (a.items[1].tool.status = 'denied'),
  'tools: m0 ran, but is shown as nothing': (_, a) => a.items.splice(1, 1),
  'states: B (B) names the process 7': (_, _a, b) => (b.row.pid = 7),
  'states: A (A) is working, but': (_, a) => (a.row.state = 'working'),
  'states: A (A) is done, but should be working': ({ paused }) => paused.add('A'),
  'states: A (A) is done, but should be needs-you': (evidence) =>
    Object.assign(evidence, { isStandstill: true, verdicts: [] }),
  'states: A (A) takes no message': (_, a) => (a.row.readOnly = 'It is open elsewhere.'),
  'states: B (B) counts 2 queued': (_, _a, b) => b.row.queued++,
  'states: A (A) is done, with 1 requests': (_, a) => a.row.pending.push({}),
  'states: B (B) is failed, with a message about': (_, _a, b) => (b.queue[0].status = 'starting'),
  'states: A (A) is done, with an item still': (_, a) => (a.items[2].live = true),
  'states: A (A) is done, with a child': ({ loaded }) => (loaded[2].row.state = 'working'),
  'states: A (A) is background, with no child': (_, a) => (a.row.state = 'background'),
  'states: B (B) is idle, but its conversation ends': (_, _a, b) => (b.row.state = 'idle'),
  'states: A (A) is failed, but its conversation does not': (_, a) => (a.row.state = 'failed'),
  'states: A (A) is failed, but every message': (_, a) => (a.row.state = 'failed'),
  'clients: laptop list.B.state': ({ clients }) => (clients[0].list.get('B').state = 'working'),
  'clients: laptop list.gone': ({ clients }) => clients[0].list.set('gone', {}),
  'clients: laptop in A items.2.text': (_, a) => (a.items[2].text += '!'),
  'clients: laptop in A items.0': ({ clients }) => clients[0].views.get('A').items.shift(),
  'clients: laptop in A queue': (_, a) => a.queue.push(user('m9')),
  'clients: laptop in A was never loaded': ({ clients }) => clients[0].views.set('A', undefined),
  'processes: 4 other was left behind': ({ processes }) => processes.splice(2, 1),
  'processes: 9 stray was left behind': ({ processes }) =>
    processes.push(stray({ role: 'claude' })),
  'processes: 9 stray is a second claude': ({ processes }) =>
    processes.push(stray({ role: 'claude', parent: 2, sessionId: 'A' })),
};

test('sound evidence has no violation', () => {
  expect(violationsIn(soundEvidence())).toEqual([]);
});

test.for(Object.entries(DOCTORED))('%s', ([expected, doctor]) => {
  const evidence = soundEvidence();
  doctor(evidence, evidence.loaded[0], evidence.loaded[1]);
  const found = violationsIn(evidence).map((one) => `${one.check}: ${one.subject} ${one.detail}`);
  expect(found).toContainEqual(expect.stringContaining(expected));
});
