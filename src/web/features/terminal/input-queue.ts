import { untilAnswered } from '../../../client/retry.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { countOf } from '../tools/text.ts';

interface Input {
  data: string;
  binary: boolean;
}

type Send = (input: Input & { once: { writer: string; sequence: number } }) => Promise<unknown>;

/**
 * Returns a function that sends keystrokes in order and at most once: one numbered batch is under
 * way at a time, and is repeated until it is answered.
 */
export function inputQueue(send: Send, onRefusal: (error: unknown) => void) {
  const writer = crypto.randomUUID();
  const waiting: Input[] = [];
  let sequence = 0;
  let isSending = false;

  async function drain(): Promise<void> {
    isSending = true;
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const batch = { ...next, once: { writer, sequence: sequence++ } };
      await untilAnswered(() => send(batch)).catch(onRefusal);
    }
    isSending = false;
  }

  return (data: string, binary = false): void => {
    const limit = LIMITS.terminalInputCharacters;
    if (data.length > limit) {
      const most = countOf(limit);
      return onRefusal(new Error(`Nothing was pasted: the limit is ${most} characters at once.`));
    }
    const last = waiting.at(-1);
    if (last?.binary === binary && last.data.length + data.length <= limit) last.data += data;
    else waiting.push({ data, binary });
    if (!isSending) void drain();
  };
}
