// Ropewalk's items as the props that Claude Code gives a mod, and back.
import type { Item, Tool } from '../../../contract/items.ts';
import { PLACED } from '../../../contract/mod-sites.ts';
import type { Place } from '../../../contract/mod-ui.ts';
import type { ViewItem } from '../../../core/conversation-view.ts';
import { asRecord } from '../../../core/json.ts';
import { stringOf } from '../../../core/mod-ui/tree.ts';
import { slashCommandIn } from '../../../core/slash-command.ts';
import { summarizeInput } from '../../../core/timeline/make-item.ts';
import { HALTED } from '../../../core/timeline/timeline.ts';
import type { Subject } from './use-drawing.ts';

type Props = Place['props'];

/** A shell's output has the shape that a mod expects of it. Of other tools only the text is kept. */
function outputOf({ name, output, status }: Tool): unknown {
  if (status === 'running' || status === 'waiting') return undefined;
  const isShell = name === 'Bash' && status === 'ok';
  return isShell ? { stdout: output, stderr: '', interrupted: false } : output;
}

function textOf(output: unknown): string {
  const { stdout, stderr } = asRecord(output);
  if (stdout !== undefined) return [stdout, stderr].map(stringOf).filter(Boolean).join('\n');
  return typeof output === 'string' ? output : (JSON.stringify(output) ?? '');
}

export const resultProps = ({ id }: Item, tool: Tool) => ({
  tool_use_id: id,
  tool: tool.name,
  output: outputOf(tool),
  isErrored: tool.status === 'failed' || tool.status === 'denied',
});

export const callProps = (item: Item, tool: Tool) => ({
  ...resultProps(item, tool),
  input: tool.input,
  isRunning: tool.status === 'running',
  isInterrupted: tool.output === HALTED,
});

/** `earlier` is the conversation up to the item. */
export function subjectOf(item: ViewItem, earlier: () => Item[]): Subject | undefined {
  const { text, kind, turn, from } = item;
  const at = (site: Subject['site'], props: Props) => ({
    site,
    instance: item.key ?? item.id,
    props,
  });
  if (turn) return at('TurnDuration', { word: 'Worked', durationMs: turn.durationMs });
  if (kind === 'assistant') return at('AssistantMessage', { text, isFirstOfReply: true });
  if (kind === 'user' && !from) {
    return at('UserMessage', { text, origin: { kind: 'composer' }, isExpanded: true });
  }
  const [mark, instance = '', id, ...mod] = item.id.split(' ');
  if (mark === PLACED) return { site: 'Placed', instance, props: { id, plugin: mod.join(' ') } };
  if (item.notice !== 'output') return undefined;
  const typed = earlier().findLast((each) => each.kind === 'user')?.text ?? '';
  const args = typed.replace(/^\s*\S+\s*/, '');
  return at('CommandOutput', {
    command: slashCommandIn(typed) ?? '',
    args,
    text,
    isErrored: false,
  });
}

function callWith(item: ViewItem, tool: Tool, props: Props): ViewItem {
  const input = props.input === undefined ? tool.input : asRecord(props.input);
  const output = textOf(props.output);
  const isSameInput = JSON.stringify(input) === JSON.stringify(tool.input);
  return {
    ...item,
    text: isSameInput ? item.text : summarizeInput(input),
    tool: {
      ...tool,
      ...(!isSameInput && { input, hunks: undefined }),
      ...(output !== tool.output && { output, outputLength: output.length }),
    },
  };
}

export function itemWith(item: ViewItem, props: Props | undefined): ViewItem {
  if (!props) return item;
  if (item.tool) return callWith(item, item.tool, props);
  return typeof props.text === 'string' ? { ...item, text: props.text } : item;
}
