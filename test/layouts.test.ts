import { expect, test } from 'vitest';
import { ONE_PANE, showAt } from '../src/core/layout/layout.ts';
import { borrowRopewalk } from './rig/shared.ts';

test('the hub keeps layouts, and refuses what is none', async () => {
  const { layouts } = (await borrowRopewalk()).api;
  expect([await layouts.list(), await layouts.last()]).toEqual([[], null]);

  const two = showAt(ONE_PANE, 'a', { beside: '1', side: 'right' });
  const name = 'last/../$(x) café';
  await layouts.save({ name, layout: two });
  await layouts.save({ name, layout: two });
  const twin = { name: ` ${name.normalize('NFD')}`, layout: ONE_PANE };
  await expect(layouts.save(twin)).rejects.toMatchObject({ code: 'CONFLICT', data: 'taken' });
  expect(await layouts.list()).toEqual([{ name, layout: two }]);
  await layouts.save({ ...twin, replace: true });
  expect(await layouts.list()).toEqual([{ name, layout: ONE_PANE }]);

  const refused = (layout, why) => expect(layouts.remember({ layout })).rejects.toThrow(why);
  await refused({ ...two, tree: '1' }, 'each of its panes once');
  await refused({ ...two, current: '9' }, 'must be a conversation');
  await refused({ ...two, panes: Array(13).fill(two.panes[0]) }, 'at most 12 panes');
  await expect(layouts.save({ name: 'x'.repeat(81), layout: two })).rejects.toThrow('at most 80');
  expect(await layouts.last()).toBeNull();

  await layouts.remove({ name });
  await expect(layouts.remove({ name })).rejects.toThrow('no layout named');
});
