import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { policyProblem } from './policies.ts';

const policy = (name, spec = {}) => ({
  metadata: { name },
  spec: { podSelector: {}, policyTypes: ['Ingress', 'Egress'], ...spec },
});
const problem = (...policies) => policyProblem('work', policies, { team: 'a' });
const denyAll = policy('deny-all');

test('both directions must be denied, by one policy or by two', () => {
  const [ingress, egress] = ['Ingress', 'Egress'].map((type) =>
    policy(type, { policyTypes: [type] }),
  );
  expect(problem()).toContain('No NetworkPolicy denies');
  expect(problem(ingress)).toContain('traffic out of sandboxes in the namespace work');
  expect(problem(egress)).toContain('traffic into sandboxes');
  expect(problem(ingress, egress)).toBeUndefined();
  expect(problem(denyAll)).toBeUndefined();
});

const requiring = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

test.each([
  [{ matchLabels: { team: 'a' } }, true],
  [{ matchLabels: { team: 'a', tier: 'web' } }, false],
  [requiring('team', 'In', 'a', 'b'), true],
  [requiring('tier', 'In', 'a'), false],
  [requiring('team', 'NotIn', 'a'), false],
  [requiring('tier', 'NotIn', 'a'), true],
  [requiring('team', 'Exists'), true],
  [requiring('team', 'DoesNotExist'), false],
])('the selector %j applies: %s', (podSelector, applies) => {
  expect(problem(policy('deny', { podSelector })) === undefined).toBe(applies);
  expect(problem(denyAll, policy('allow', { podSelector, egress: [{}] })) !== undefined).toBe(
    applies,
  );
});

test('a policy that allows anything is named, among any number that deny', async () => {
  const denying = fc.array(fc.constant(denyAll));
  await fc.assert(
    fc.property(denying, denying, fc.constantFrom('ingress', 'egress'), (before, after, rules) => {
      const dns = policy('dns', { [rules]: [{ ports: [{ port: 53 }] }] });
      expect(problem(denyAll, ...before, dns, ...after)).toContain('NetworkPolicy dns allows');
    }),
  );
});
