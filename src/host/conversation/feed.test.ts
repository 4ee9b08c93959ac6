import { setImmediate } from 'node:timers/promises';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyUpdate } from '../../core/conversation-view.ts';
import { Timeline } from '../../core/timeline/timeline.ts';
import { Feed } from './feed.ts';

const action = fc.constantFrom('delta', 'delta', 'finish', 'tick', 'read', 'reconnect', 'flood');

test('a reader ends up equal to the source, however it lags or reconnects', async () => {
  await fc.assert(
    fc.property(fc.array(action, { maxLength: 30, size: 'max' }), async (actions) => {
      const timeline = new Timeline();
      const feed = new Feed();
      let count = 0;
      let view;
      const snapshot = (): any => ({ items: [...timeline.items] });
      let reader = feed.read(undefined, snapshot, undefined);
      const apply = (event) => timeline.apply(event).forEach((change) => feed.push(change));
      const add = (kind) =>
        apply({ type: 'item', item: { id: `i${count++}`, kind, text: 'ab', at: 0 } });
      async function catchUp() {
        add('notice');
        while (view?.items.at(-1)?.id !== `i${count - 1}`) {
          view = applyUpdate(view, (await reader.next()).value);
        }
      }

      for (const each of actions) {
        if (each === 'delta')
          apply({ type: 'delta', id: `d${count++}`, kind: 'assistant', text: 'a', at: 0 });
        if (each === 'finish') add('assistant');
        if (each === 'tick') await setImmediate();
        if (each === 'read') await catchUp();
        if (each === 'reconnect') reader = feed.read(view?.position, snapshot, undefined);
        for (let batch = 0; each === 'flood' && batch < 140; batch++)
          await setImmediate(add('turn'));
      }
      await catchUp();
      expect(view.items.map(({ key: _, ...item }) => item)).toEqual(timeline.items);
    }),
    { numRuns: 60 },
  );
});
