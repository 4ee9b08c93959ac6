import { LIMITS } from '../../../../contract/limits.ts';
import type { ClientCode } from '../../../../contract/mod-ui.ts';
import { oneLine } from '../../../../core/format.ts';
import { asRecord } from '../../../../core/json.ts';
import { type ModNode, stringOf, vetTree } from '../../../../core/mod-ui/tree.ts';
import { drive, type Order, type Start } from './drive.ts';

export type Phase = 'load' | 'render' | 'run';

interface Listener {
  onTree: (tree: ModNode) => void;
  onPost: (data: unknown) => void;
  onFault: (phase: Phase, reason: string) => void;
}

const MOST_RUNNING = 16;
/** It must answer within one such span, and say no more than this much in it. */
const SPAN = { ms: 15_000, messages: 5000, posts: 600 };

let running = 0;

const asUrl = (source: string) =>
  `data:text/javascript;charset=utf-8,${encodeURIComponent(source).replaceAll("'", '%27')}`;

/** A worker has no import map, so each import becomes the address of what it names. */
function link(code: ClientCode, key: string, importers: string[] = []): string {
  if (importers.includes(key)) throw new Error('Its files import each other in a circle');
  let source = code.files.find((file) => file.key === key)?.source ?? '';
  for (const { key: other } of code.files) {
    for (const quoted of [`"${other}"`, `'${other}'`]) {
      if (other === key || !source.includes(quoted)) continue;
      source = source.replaceAll(quoted, `"${link(code, other, [...importers, key])}"`);
      if (source.length > LIMITS.modCharacters) throw new Error('Its code is too large');
    }
  }
  return asUrl(source);
}

/** Runs a Client's module away from the page. Only trees and posts come back, as JSON text. */
export function runClient(code: ClientCode, module: string, props: unknown, listener: Listener) {
  const found = code.modules.find((each) => each.module === module);
  if (!found) throw new Error('The mod has no such module');
  if (running >= MOST_RUNNING) throw new Error(`A page runs at most ${MOST_RUNNING} of these`);
  const start: Start = {
    runtime: link(code, code.runtime),
    entry: link(code, found.entry),
    component: found.component,
    limits: code.limits,
    props,
  };
  const worker = new Worker(new URL('./mod-client.worker.ts', import.meta.url), { type: 'module' });
  const { port1: port, port2 } = new MessageChannel();
  worker.postMessage({ url: asUrl(`(${drive.toString()})((url) => import(url))`), start }, [port2]);
  running++;

  const send = (order: Order) => port.postMessage(order);
  let heard = { messages: 0, posts: 0 };
  let frame = 0;
  let isStopped = false;
  const watchdog = setInterval(() => {
    if (heard.messages === 0) return fail('run', 'It stopped answering');
    heard = { messages: 0, posts: 0 };
    send({ type: 'ping' });
  }, SPAN.ms);

  function stop(): void {
    if (!isStopped) running--;
    isStopped = true;
    clearInterval(watchdog);
    port.close();
    worker.terminate();
  }
  function fail(phase: Phase, reason: string): void {
    stop();
    listener.onFault(phase, oneLine(reason, 200));
  }
  function redraw(): void {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(() => send({ type: 'stage', kind: 'render' }));
  }
  function hear(type: unknown, text: string): void {
    if (type === 'post') heard.posts++;
    const isFlood = ++heard.messages > SPAN.messages || heard.posts > SPAN.posts;
    if (isFlood || text.length > LIMITS.modCharacters) fail('run', 'It sent too much');
    else if (type === 'stale') redraw();
    else if (type === 'tree') listener.onTree(vetTree(JSON.parse(text)));
    else if (type === 'post') listener.onPost(JSON.parse(text));
    else if (type === 'load' || type === 'render' || type === 'run') fail(type, text);
  }

  worker.addEventListener('error', () => fail('load', 'This browser could not start it'));
  port.addEventListener('message', ({ data }) => {
    try {
      if (!isStopped) hear(asRecord(data).type, stringOf(asRecord(data).text));
    } catch {
      fail('run', 'It sent something that is not JSON');
    }
  });
  port.start();
  send({ type: 'ping' });
  return { send, redraw, stop };
}

export type RunningClient = ReturnType<typeof runClient>;
