import { ORPCError } from '@orpc/client';

/** The connection to the hub, or the hub's to a host, failed: nobody said no. */
export function isTransient(error: unknown): boolean {
  if (error instanceof ORPCError) return error.code === 'SERVICE_UNAVAILABLE';
  return error instanceof Error && error.name === 'AbortError';
}

export function backOff(failures: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, Math.min(20 * 2 ** failures, 1000)));
}

/**
 * Repeats a call until it is answered. Only for reads and for commands with a client-made id,
 * since a command whose answer was lost may have taken effect.
 */
export async function untilAnswered<T>(call: () => Promise<T>): Promise<T> {
  for (let failures = 0; ; failures++) {
    try {
      return await call();
    } catch (error) {
      if (!isTransient(error)) throw error;
      await backOff(failures);
    }
  }
}
