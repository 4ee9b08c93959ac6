import { expect, test, vi } from 'vitest';
import { elementsIn, vetTree } from '../src/core/mod-ui/tree.ts';
import { writeMod } from './rig/mods.ts';
import { startSession } from './rig/sessions.ts';
import { borrowRopewalk } from './rig/shared.ts';

const HOOKED = ['AssistantMessage', 'Pane', 'UserMessage'];

const TALLY = `
let count = 0;
let isStubborn = true;
export function register(on) {
  on('session.start', async ($, e, next) => {
    $.ui.status('ready');
    await $.command.register({ name: 'tally', description: 'Say the count' });
    await $.ui.open({ id: 'tally', title: 'Tally', focus: true });
    return next(e);
  });
  on('command.run', { command: 'tally' }, () => ({ text: 'The count is ' + count }));
  on('ui.close', ($, e, next) => {
    if (!isStubborn) return next(e);
    isStubborn = false;
    return { deny: 'Not yet' };
  });
  on('ui.render', { component: 'UserMessage' }, ($, e, next) =>
    next({ ...e, props: { ...e.props, text: e.props.text.toUpperCase() } }));
  on('ui.render', { component: 'AssistantMessage' }, () => { throw new Error('No drawing'); });
  on('ui.render', { component: 'Pane' }, ($, e) => {
    const { Box, Text, Button, Input, Select } = $.ui.resolve(e);
    const add = (more) => { count += Number(more); $.ui.invalidate('ui.render'); };
    const flood = () => {
      for (let line = 0; line < 200; line++) { $.ui.log('line ' + line); $.ui.toast('toast ' + line); }
      $.ui.status('flooded');
    };
    const copy = async () => $.ui.status(JSON.stringify(await $.ui.copy({ text: 'rope' })));
    const move = async () => $.ui.status('moved ' + JSON.stringify([
      await $.ui.scroll({ in: 'tally', to: { key: 'pick' }, block: 'start' }),
      await $.ui.focus({ requestId: 'tally', key: 'more' }),
    ]));
    return (
      <Box>
        <Text>{'Count ' + count + ' in ' + e.props.bodyColumns}</Text>
        <Button key="one" label="One" onPress={() => add(1)} />
        <Button key="flood" label="Flood" onPress={flood} />
        <Button key="copy" label="Copy" onPress={copy} />
        <Button key="move" label="Move" onPress={move} />
        <Button key="fail" label="Fail" onPress={() => { throw new Error('Frayed'); }} />
        <Input key="more" onSubmit={add} />
        <Select key="pick" options={[{ value: '100' }]} onSelect={add} />
      </Box>
    );
  });
}`;

test("Claude Code's mods are drawn, pressed and heard through the host", async () => {
  const world = await borrowRopewalk();
  writeMod(world, 'tally', TALLY);
  const session = await startSession(world);
  const { id } = session;
  const { modUi, sessions } = world.api;
  const viewport = { columns: 80, rows: 24 };
  const place = {
    site: 'Pane' as const,
    instance: 'tally',
    props: { bodyColumns: 40, scroll: { offset: 0, bodyRows: 5 } },
    viewport,
    layout: { rows: 50, keyed: [{ plugin: 'tally', key: 'pick', top: 20, bottom: 21 }] },
  };
  // On a slow machine a drawing can be overdue, and a page then asks again too.
  const drawingAt = (at) =>
    vi.waitUntil(
      async () => {
        const drawing = await modUi.draw({ id, place: at });
        return !drawing.problem?.includes('seconds to draw') && drawing;
      },
      { timeout: 60_000 },
    );
  const draw = async (at = place) => vetTree((await drawingAt(at)).tree);
  async function stateWhen(holds, page = 'first') {
    let state = await modUi.state({ id, page });
    while (!holds(state)) state = await modUi.state({ id, page, after: state.revision });
    return state;
  }
  const says = (start) => stateWhen(({ statuses }) => statuses[0]?.text.startsWith(start));

  await sessions.warm({ id });
  const { process, ...state } = await stateWhen(({ panes, versions }) => panes[0] && versions.Pane);
  expect(state).toMatchObject({
    statuses: [{ mod: 'tally', text: 'ready' }],
    panes: [{ id: 'tally', title: 'Tally', mod: 'tally' }],
    wantsFocus: 'tally',
  });
  const { commands } = await sessions.warm({ id });
  expect(commands).toContainEqual({
    name: 'tally',
    description: 'Say the count',
    argumentHint: '',
  });
  await session.until((view) => view.session.modUi?.sites.join() === HOOKED.join());

  const first = elementsIn(await draw());
  function act(key: string, gesture: any = { type: 'press' }) {
    const { handle } = first.find((each) => each.props.key === key);
    return modUi.act({ id, page: 'first', place, process, mod: 'tally', key, handle, gesture });
  }
  // Another page's drawing retires the handles of the first.
  await draw({ ...place, props: { ...place.props, bodyColumns: 99 } });
  await act('one');
  await act('more', { type: 'input', kind: 'submit', value: '10' });
  await act('pick', { type: 'select', value: '100' });
  await stateWhen(({ versions }) => versions.Pane > state.versions.Pane);
  expect(elementsIn(await draw())[1].children).toEqual(['Count 111 in 40']);
  await expect(act('fail')).rejects.toThrow(/^tally: .*Frayed/);

  const row = { instance: 'row', props: { text: 'quiet' }, viewport };
  expect(await drawingAt({ ...row, site: 'UserMessage' })).toMatchObject({
    tree: { type: 'engine', props: { isOriginal: false } },
    props: { text: 'QUIET' },
    mods: ['tally'],
  });
  const thrown = await drawingAt({ ...row, site: 'AssistantMessage' });
  expect(thrown.tree).toMatchObject({ type: 'engine' });
  expect(thrown.props ?? row.props).toEqual(row.props);

  const copying = act('copy');
  const [errand] = (await stateWhen(({ errands }) => errands[0])).errands;
  expect(errand).toMatchObject({ kind: 'copy', text: 'rope' });
  expect((await modUi.state({ id, page: 'second' })).errands).toEqual([]);
  await modUi.reply({ id, errand: errand.id, reply: { done: true } });
  await copying;
  await says('{"isCopied":true}');

  await modUi.pane({ id, pane: 'tally', action: 'focus' });
  await act('move');
  const moved = await says('moved');
  expect(moved.moves, moved.statuses[0].text).toMatchObject([
    { site: 'Pane', instance: 'tally', row: 20 },
    { site: 'Pane', instance: 'tally', key: 'more' },
  ]);

  await act('flood');
  expect((await says('flooded')).toasts).toHaveLength(3);
  await session.send('/tally');
  await session.sees('The count is 111');
  const lines = session.texts('notice').filter((text) => text.startsWith('tally: line'));
  expect(lines[0]).toBe('tally: line 0');
  // Two windows' worth, should one end in the middle.
  expect(lines.length).toBeLessThanOrEqual(60);

  await modUi.pane({ id, pane: 'tally', action: 'close' });
  expect((await modUi.state({ id })).panes).toHaveLength(1);
  await modUi.pane({ id, pane: 'tally', action: 'close' });
  await stateWhen(({ panes }) => panes.length === 0);

  await sessions.end({ id });
  expect(await modUi.draw({ id, place })).toBeNull();
  expect(await modUi.state({ id })).toMatchObject({ process: null, statuses: [] });
  expect((await sessions.get({ id })).pid).toBeNull();
  await expect(act('one')).rejects.toThrow('tally had stopped, so nothing was done');
  expect(elementsIn(await draw())[1].children).toEqual(['Count 0 in 40']);
}, 180_000);
