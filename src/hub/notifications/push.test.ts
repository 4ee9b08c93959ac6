import { createECDH } from 'node:crypto';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LIMITS } from '../../contract/limits.ts';
import { draftNotice } from '../../core/notice-wording.ts';
import { isPublic } from '../../node/ip-addresses.ts';
import { encrypt } from './encrypt.ts';
import { retryDelay } from './post.ts';
import { vapidSubject } from './vapid.ts';

// From the example in RFC 8291, section 5.
const keys = {
  p256dh: 'BCVxsr7N_eNgVRqvHtD0zTZsEc6-VV-JvLexhqUzORcxaOzi6-AYWXvTBHm4bjyPjs7Vd8pZGH6SRpkNtoIAiw4',
  auth: 'BTBZMqHH6r4Tts7J_aSIgg',
};

test("it encrypts the RFC's example to the same bytes", () => {
  const sender = createECDH('prime256v1');
  sender.setPrivateKey('yfWPiYE-n46HLnH0KqZOF1fJJU3MYrct3AELtAQ-oRw', 'base64url');
  const salt = Buffer.from('DGv6ra1nlYgDCS1FRnbzlw', 'base64url');
  const body = encrypt('When I grow up, I want to be a watermelon', keys, sender, salt);
  expect(body.toString('base64url')).toBe(
    'DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmYWAmS' +
      '6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexSgSxsj_Qu' +
      'lcy4a-fN',
  );
});

test('any session and request fit in a push', async () => {
  const character = fc.oneof(fc.constant('\x01'), fc.string({ unit: 'binary', maxLength: 2 }));
  const kind = fc.constantFrom('permission', 'question', 'plan', 'elicitation');
  const open = Array.from({ length: LIMITS.notifications }, () => 9_999_999);
  await fc.assert(
    fc.property(character, kind, fc.jsonValue(), (one, kind, questions) => {
      const text = one.repeat(5000);
      const request = { kind, tool: text, input: { command: text, message: text, questions } };
      const session: any = {
        id: crypto.randomUUID(),
        title: text,
        label: text,
        pending: [request],
      };
      const notice = { ...draftNotice('needs-you', session, Date.now()), seq: open[0] };
      const payload = JSON.stringify({ position: open[0], open, notice });
      expect(encrypt(payload, keys).length).toBeLessThanOrEqual(4096);
    }),
  );
});

test('only addresses on the internet count as public', () => {
  const local =
    '0.0.0.0 10.1.2.3 100.100.1.1 127.9.9.9 169.254.1.1 172.31.0.1 192.168.1.1 224.0.0.1';
  const local6 = ':: ::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fd7a::1 fe80::1 ff02::1';
  expect(`${local} ${local6}`.split(' ').filter(isPublic)).toEqual([]);
  const global = ['17.1.2.3', '172.32.0.1', '2001:4860::1', '2620:149::1'];
  expect(global.filter(isPublic)).toEqual(global);
});

test('a retry waits as long as the service asks, and otherwise longer each time', async () => {
  const now = Date.UTC(2030, 0, 1);
  expect(retryDelay(0, '120', now)).toBe(120_000);
  expect(retryDelay(0, new Date(now + 90_000).toUTCString(), now)).toBe(90_000);
  const unasked = [0, 1, 2, 5000].map((failures) => retryDelay(failures, undefined, now));
  expect(unasked).toEqual([2000, 4000, 8000, 600_000]);
  await fc.assert(
    fc.property(fc.nat(), fc.string(), (failures, header) => {
      expect(retryDelay(failures, header, now)).toBeGreaterThanOrEqual(1000);
      expect(retryDelay(failures, header, now)).toBeLessThanOrEqual(86_400_000);
    }),
  );
});

test('the subject is never one that Apple refuses', () => {
  expect(vapidSubject('https://desk.tail1234.ts.net:8443')).toBe('https://desk.tail1234.ts.net');
  const homely = [
    'http://127.0.0.1:7673',
    'https://localhost',
    'https://a.b.local',
    'https://10.0.0.2',
  ];
  for (const url of homely) expect(vapidSubject(url)).toMatch(/^mailto:/);
});
