// What mods draw around the message box.
import { ChevronDown, ChevronUp, PanelRight, Puzzle } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { asList } from '../../../core/json.ts';
import { stringOf } from '../../../core/mod-ui/tree.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { useDraft } from '../composer/drafts.ts';
import { useConversation } from '../conversation/store.ts';
import { useCommands } from '../palette/commands.ts';
import { stripAnsi } from '../tools/text.ts';
import { Canvas, pressHotkey } from './Canvas.tsx';
import { CELL, useCells } from './measure.ts';
import { goToPane, usePaneSync } from './panes.ts';
import { Byline, Site, showsSomething } from './Site.tsx';
import { useModState } from './state.ts';
import { useDrawing } from './use-drawing.ts';
import { useMoves, useOffset } from './use-window.ts';

interface Props {
  sessionId: string;
}

const STRIP_ROWS = 10;
const ONE_LINE = 'flex max-h-12 items-center gap-2 overflow-hidden';

const useIsWorking = (id: string) =>
  useConversation(id, (view) => view.session.state === 'working') ?? false;

export function Strip({ sessionId }: Props) {
  const [ruler, frame] = [useRef<HTMLDivElement>(null), useRef<HTMLElement>(null)];
  const columns = useCells(ruler)?.columns;
  const [isCollapsed, setIsCollapsed] = useState(false);
  const { offset, onScroll } = useOffset();
  const isStopped = useModState(sessionId, (state) => state.process === null);
  const hasRequest = useConversation(sessionId, (view) => view.session.pending.length > 0);
  const props = {
    hasSurvey: false,
    isCollapsed,
    isWorking: useIsWorking(sessionId),
    maxRows: STRIP_ROWS,
    bodyColumns: columns,
    scroll: { offset, bodyRows: STRIP_ROWS },
    view: {},
  };
  const subject = { site: 'AbovePrompt', instance: 'above-prompt', props } as const;
  const { drawn } = useDrawing(sessionId, columns ? subject : undefined, frame, ruler);
  useMoves(sessionId, drawn, frame);
  const isShown = showsSomething(drawn);
  const run = () => frame.current?.focus();
  useCommands(
    isShown
      ? [{ id: 'mod.strip', title: "Go to the mods' strip", group: 'Mods', forRemote: true, run }]
      : [],
  );

  return (
    <div className={cx('flex min-h-0 shrink-100 flex-col', !isShown && '-mt-2')}>
      <div ref={ruler} className="mr-10 ml-3" />
      {isShown && (
        <div className="flex min-h-0 gap-1 rounded-lg bg-sunken py-1.5 pr-1.5 pl-3">
          <div className="flex min-w-0 flex-1 flex-col justify-center">
            <Byline drawn={drawn}>{isStopped && '· stopped with the session'}</Byline>
            {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- hotkeys */}
            <section
              ref={frame}
              aria-label="Drawn by mods"
              hidden={isCollapsed}
              // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
              tabIndex={0}
              // A request needs the room.
              style={{ maxHeight: (hasRequest ? 2 : STRIP_ROWS) * CELL.height }}
              className="overflow-y-auto"
              onScroll={onScroll}
              onKeyDown={pressHotkey}
            >
              <Canvas drawn={drawn} />
            </section>
          </div>
          <IconButton
            label={`${isCollapsed ? 'Show' : 'Hide'} the mods' strip`}
            icon={isCollapsed ? ChevronUp : ChevronDown}
            size="sm"
            onClick={() => setIsCollapsed(!isCollapsed)}
          />
        </div>
      )}
    </div>
  );
}

/** Ropewalk has no words of its own there, so these are a mod's. */
function hintIn({ hint, tail, modes }: Record<string, unknown> = {}): string {
  return [hint, tail, ...asList(modes)].map(stringOf).filter(Boolean).join(' · ');
}

export function Footer({ sessionId }: Props) {
  const { statuses = [], panes = [] } = useModState(sessionId, (state) => state) ?? {};
  const isWorking = useIsWorking(sessionId);
  const isDraft = useDraft(sessionId).text !== '';
  usePaneSync(sessionId);
  const openers = panes.map(({ id, title }) => ({
    id: `mod.pane.${id}`,
    title,
    group: 'Mods',
    forRemote: true,
    run: () => goToPane(sessionId, id),
  }));
  useCommands(openers);
  const subjects = [
    { site: 'SessionMode', props: { modes: [] } },
    { site: 'PromptHint', props: { isDraft, isWorking, hint: '' } },
    {
      site: 'BesidePrompt',
      props: { maxColumns: 40, floatRows: 0, floatColumns: 0, isWorking, view: {} },
    },
  ] as const;

  return (
    <div className="relative -mt-1 flex max-h-24 shrink-0 flex-wrap items-center gap-x-4 overflow-y-auto px-1 text-xs text-muted">
      {statuses.map(({ mod, text }) => (
        <p key={mod} title={text} className="flex min-w-0 items-center gap-1.5 py-0.5">
          <Puzzle aria-hidden size={11} className="shrink-0" />
          <span className="max-w-40 shrink-0 truncate">{mod}</span>{' '}
          <span className="truncate text-ink">{stripAnsi(text)}</span>
        </p>
      ))}
      {subjects.map((subject) => (
        <Site
          key={subject.site}
          sessionId={sessionId}
          subject={{ ...subject, instance: subject.site }}
          ordinary={hintIn}
          className={ONE_LINE}
        />
      ))}
      {openers.map(({ id, title, run }) => (
        <Button
          key={id}
          variant="ghost"
          size="sm"
          className="ml-auto max-w-48 [button+&]:-ml-3"
          aria-label={`Show ${title}`}
          onClick={run}
        >
          <PanelRight aria-hidden size={13} className="shrink-0" />
          <span className="truncate">{title}</span>
        </Button>
      ))}
    </div>
  );
}

/** Above the form, which is always Ropewalk's own. */
export function Question({ sessionId }: Props) {
  const request = useConversation(sessionId, (view) => view.session.pending[0]);
  if (request?.kind !== 'question') return null;
  const instance = request.itemId ?? request.id;
  const props = { tool: request.tool, questions: request.input.questions, tool_use_id: instance };
  return (
    <Site
      key={instance}
      sessionId={sessionId}
      subject={{ site: 'AskUserQuestion', instance, props }}
      className="max-h-32 overflow-y-auto rounded-lg bg-sunken px-3 py-1.5"
    />
  );
}

export function Spinner(
  given: Props & { activity: string; draw: (activity: string) => ReactNode },
) {
  const { sessionId, activity, draw } = given;
  const mode = useConversation(sessionId, ({ items }) => {
    const last = items.at(-1);
    if (last?.tool?.status === 'running') return 'tool-use';
    if (!last?.live) return 'requesting';
    return last.kind === 'thinking' ? 'thinking' : 'responding';
  });
  const props = { word: activity.replace(/…$/, ''), message: null, suffix: '…', mode };
  return (
    <Site
      sessionId={sessionId}
      subject={{ site: 'Spinner', instance: 'spinner', props }}
      ordinary={(drawn) =>
        draw(drawn ? stringOf(drawn.message ?? drawn.word) + stringOf(drawn.suffix) : activity)
      }
      className={ONE_LINE}
    />
  );
}
