import type { ReactNode } from 'react';
import type { Tool } from '../../../contract/items.ts';
import type { ViewItem } from '../../../core/conversation-view.ts';
import { asList, asRecord } from '../../../core/json.ts';
import { viewOf } from '../conversation/store.ts';
import { ToolOutput } from '../tools/ToolOutput.tsx';
import { useExpanded } from '../transcript/expanded.ts';
import { type ItemRow, isEvident, type Row, type RunRow } from '../transcript/fold.ts';
import { callProps, itemWith, resultProps, subjectOf } from './row-props.ts';
import { Site } from './Site.tsx';

interface Props<Shown extends Row> {
  sessionId: string;
  row: Shown;
  draw: (row: Row) => ReactNode;
}

function Call({ sessionId, row, draw, tool }: Props<ItemRow> & { tool: Tool }) {
  const [isExpanded] = useExpanded(sessionId, row.key);
  const { item } = row;

  const card = (shown: ViewItem) => (
    <Site
      sessionId={sessionId}
      subject={{
        site: 'ToolUse',
        instance: item.id,
        props: { ...callProps(shown, shown.tool ?? tool), isExpanded },
      }}
      ordinary={(props) => draw({ ...row, item: itemWith(shown, props) })}
    />
  );
  if (tool.status === 'running') return card(item);

  const withoutOutput = {
    ...item,
    tool: { ...tool, outputLength: 0 },
    attachments: item.attachments ?? [],
  };
  return (
    <Site
      sessionId={sessionId}
      subject={{
        site: 'ToolResult',
        instance: item.id,
        props: { ...resultProps(item, tool), isExpanded },
      }}
      ordinary={(props) => card(itemWith(item, props))}
      heading={card(withoutOutput)}
      within={(props) => (
        <ToolOutput
          sessionId={sessionId}
          itemId={item.id}
          tool={itemWith(item, props).tool ?? tool}
        />
      )}
      className="pb-1 pl-5.5"
    />
  );
}

function Group({ sessionId, row, draw }: Props<RunRow>) {
  const [isExpanded, toggle] = useExpanded(sessionId, row.key);
  const calls = row.items.flatMap((item) => (item.tool ? callProps(item, item.tool) : []));
  const isActive = calls.some((call) => call.isRunning);

  function summary(props: Record<string, unknown> | undefined): ReactNode {
    const drawn = asList(props?.calls).map(asRecord);
    const items = row.items.map((item) =>
      itemWith(
        item,
        drawn.find((call) => call.tool_use_id === item.id),
      ),
    );
    return draw({ ...row, items });
  }

  return (
    <Site
      sessionId={sessionId}
      subject={{ site: 'ToolGroup', instance: row.key, props: { calls, isActive, isExpanded } }}
      ordinary={summary}
      // A mod's summary must not be the only way to what was done.
      aside={
        <button
          type="button"
          aria-expanded={isExpanded}
          className="ml-1 underline touch:h-10"
          onClick={toggle}
        >
          {isExpanded ? 'Hide' : 'Show'} the steps
        </button>
      }
    />
  );
}

export function ModRow({ sessionId, row, draw }: Props<Row>) {
  if (row.type === 'run') return <Group {...{ sessionId, row, draw }} />;
  const { item } = row;
  // What waits for approval, or was denied it, is shown as it is.
  if (isEvident(item)) return draw(row);
  if (item.tool) return <Call {...{ sessionId, row, draw }} tool={item.tool} />;
  const earlier = () => viewOf(sessionId)?.items.filter(({ at }) => at <= item.at) ?? [];
  const subject = subjectOf(item, earlier);
  if (!subject) return draw(row);
  return (
    <Site
      sessionId={sessionId}
      subject={subject}
      ordinary={(props) => draw({ ...row, item: itemWith(item, props) })}
    />
  );
}
