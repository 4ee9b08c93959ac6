import {
  type ComponentType,
  type KeyboardEvent,
  type PointerEvent,
  useEffect,
  useEffectEvent,
  useRef,
  useState,
} from 'react';
import type { ClientEvent, Gesture } from '../../../../contract/mod-ui.ts';
import { messageOf } from '../../../../core/format.ts';
import { asRecord } from '../../../../core/json.ts';
import { type ModElement, type ModNode } from '../../../../core/mod-ui/tree.ts';
import { api } from '../../../hub.ts';
import { toastError } from '../../../ui/toast.ts';
import { Missing } from '../Leaves.tsx';
import { CELL, useCells } from '../measure.ts';
import { addressIn, SceneContext, useScene } from '../scene.ts';
import { across, down } from '../styles.ts';
import { type Phase, type RunningClient, runClient } from './run.ts';

const KEY_NAMES: Record<string, string> = { Enter: 'return', ' ': 'space' };
const BUTTONS = ['left', 'middle', 'right'];

const modifiers = ({ shiftKey, ctrlKey }: KeyboardEvent | PointerEvent) => ({
  ...(shiftKey && { shift: true }),
  ...(ctrlKey && { ctrl: true }),
});

function keyOf(event: KeyboardEvent) {
  const { key } = event;
  const name = KEY_NAMES[key] ?? (key.length > 1 ? key.replace('Arrow', '').toLowerCase() : key);
  return { key: name, ...modifiers(event), ...(event.altKey && { meta: true }) };
}

function pointerOf(type: string, event: PointerEvent) {
  const { left, top } = event.currentTarget.getBoundingClientRect();
  const fine = { x: (event.clientX - left) / CELL.width, y: (event.clientY - top) / CELL.height };
  const cell = { x: Math.floor(fine.x), y: Math.floor(fine.y) };
  return { type, ...cell, fine, button: BUTTONS[event.button], ...modifiers(event) };
}

interface Props {
  element: ModElement;
  Tree: ComponentType<{ node: ModNode }>;
}

/** A part of a drawing that the mod's own code keeps moving, in a worker with no way out. */
export default function Client({ element, Tree }: Props) {
  const { drawn } = useScene();
  const { mod = '', props } = element;
  const { sessionId: id, process, clients } = drawn;
  const [module, json, hash] = [String(props.module), String(props.json ?? 'null'), clients[mod]];
  const frame = useRef<HTMLDivElement>(null);
  const cells = useCells(frame);
  const [client, setClient] = useState<RunningClient>();
  const [shown, setShown] = useState<{ tree?: ModNode; fault?: string }>({});

  const tell = (event: ClientEvent['event']) =>
    api.modUi.clientEvent({ ...addressIn(drawn, element), module, event });
  const stage = (kind: 'pointer' | 'key' | 'held', payload: unknown) =>
    client?.send({ type: 'stage', kind, payload });

  const firstProps = useEffectEvent((): unknown => JSON.parse(json));
  const onPost = useEffectEvent(async (data: unknown) => {
    const answer = await tell({ type: 'post', data }).catch(toastError);
    if (answer?.props === undefined) return;
    client?.send({ type: 'call', method: 'setProps', values: [answer.props] });
    client?.redraw();
  });
  const onFault = useEffectEvent((phase: Phase, reason: string) => {
    setShown({ fault: reason });
    tell({ type: 'fault', phase, reason }).catch(() => {});
  });

  useEffect(() => {
    const over = new AbortController();
    async function start(): Promise<void> {
      const code = await api.modUi.clientCode({ id, mod }, { signal: over.signal });
      const onTree = (tree: ModNode) => setShown({ tree });
      const started = runClient(code, module, firstProps(), {
        onTree,
        onPost: (data) => void onPost(data),
        onFault,
      });
      over.signal.addEventListener('abort', started.stop);
      setClient(started);
    }
    start().catch((error: unknown) => over.signal.aborted || onFault('load', messageOf(error)));
    return () => over.abort();
  }, [id, mod, module, hash, process]);

  useEffect(() => {
    if (!client || !cells) return;
    const isCalm = matchMedia('(prefers-reduced-motion: reduce)').matches;
    client.send({ type: 'call', method: 'setMotionReduced', values: [isCalm] });
    client.send({ type: 'call', method: 'resize', values: [cells.columns, cells.rows] });
    client.redraw();
  }, [client, cells]);

  useEffect(() => {
    client?.send({ type: 'call', method: 'setProps', values: [JSON.parse(json)] });
    client?.redraw();
  }, [client, json]);

  /** Other mods hear of it first, and can stop or change it. */
  async function act({ props: { key }, handle }: ModElement, gesture: Gesture): Promise<boolean> {
    const answer = await tell({ type: 'gesture', element: String(key), gesture }).catch(toastError);
    if (answer?.reached) stage('held', { handle, event: asRecord(answer.reached) });
    return Boolean(answer?.reached);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const isWayOut = ['Tab', 'Escape'].includes(event.key) || event.ctrlKey || event.metaKey;
    if (event.target !== event.currentTarget || isWayOut) return;
    if (event.key.length > 1 || event.key === ' ') event.preventDefault();
    stage('key', keyOf(event));
  }

  const pointer = (type: string) => (event: PointerEvent) =>
    stage('pointer', pointerOf(type, event));
  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- the mod says what it is
    <div
      ref={frame}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- its code takes keys
      tabIndex={0}
      className="flex min-h-5 min-w-2 flex-col overflow-hidden -outline-offset-2"
      style={{
        width: across(props.width),
        height: down(props.height),
        flexGrow: Number(props.flexGrow ?? 0),
      }}
      onKeyDown={onKeyDown}
      onPointerDown={pointer('down')}
      onPointerMove={pointer('move')}
      onPointerUp={pointer('up')}
      onPointerEnter={pointer('enter')}
      onPointerLeave={pointer('leave')}
    >
      {shown.fault && <Missing>{`${mod} cannot draw this: ${shown.fault}`}</Missing>}
      <SceneContext value={{ drawn, act }}>{shown.tree && <Tree node={shown.tree} />}</SceneContext>
    </div>
  );
}
