import type { ViewItem } from '../../../core/conversation-view.ts';
import { plural } from '../../../core/format.ts';
import { cardFor } from '../tools/registry.ts';
import { StatusMark } from '../tools/StatusMark.tsx';
import { StepSummary } from '../tools/ToolCard.tsx';
import { useTranscript } from './context.ts';
import { Disclosure } from './Disclosure.tsx';
import { useExpanded } from './expanded.ts';
import { summarise } from './summary.ts';

export function RunSummary({ runKey, items }: { runKey: string; items: ViewItem[] }) {
  const [open, toggle] = useExpanded(useTranscript().sessionId, runKey);
  const { words, failed } = summarise(items, (name) => cardFor(name).activity);
  const running = items.findLast(({ tool }) => tool?.status === 'running');
  const status = running ? 'running' : words === '' ? 'failed' : 'ok';
  return (
    <Disclosure open={open} onToggle={toggle} mark={<StatusMark status={status} />}>
      {words && <span className="max-w-full truncate text-muted">{words}</span>}
      {failed > 0 && <span className="shrink-0 text-danger">{plural(failed, 'step')} failed</span>}
      {running?.tool && !open && (
        <span className="flex min-w-0 shrink-1000">
          <StepSummary tool={running.tool} text={running.text} />
        </span>
      )}
    </Disclosure>
  );
}
