import { expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../contract/limits.ts';
import { EditLeases } from './edit-leases.ts';

test('a lease expires unless it is renewed', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const changes: boolean[] = [];
  const leases = new EditLeases((id) => changes.push(leases.has(id)));
  const leaseMs = LIMITS.editLeaseSeconds * 1000;

  leases.acquire('message');
  vi.advanceTimersByTime(leaseMs - 1);
  leases.acquire('message');
  vi.advanceTimersByTime(leaseMs - 1);
  expect(changes).toEqual([true]);
  vi.advanceTimersByTime(1);
  expect(changes).toEqual([true, false]);
});
