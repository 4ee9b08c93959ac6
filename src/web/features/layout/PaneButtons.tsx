import { PanelsTopLeft } from 'lucide-react';
import { memo } from 'react';
import { paneShowing } from '../../../core/layout/layout.ts';
import { attempt } from '../../ui/action.ts';
import { IconButton } from '../../ui/Button.tsx';
import { formatKeys } from '../../ui/keys.ts';
import { Menu } from '../../ui/Menu.tsx';
import { prefetch } from '../../ui/on-demand.ts';
import { useSessionPart } from '../sessions/store.ts';
import { SAVED_LAYOUTS, SPLITS, SPLITS_WITH_SESSION, toggleTool, toolAction } from './actions.ts';
import { type PaneKind, paneKindsFor } from './pane-kinds.ts';
import { useLayout } from './store.ts';

/** The first kinds have a button of their own where there is room, and are fetched ahead. */
const BUTTONS = 3;

function ToolButton({ tool, sessionId }: { tool: PaneKind; sessionId: string }) {
  const { kind, title, keys, icon } = tool;
  const isOpen = useLayout((layout) => paneShowing(layout, kind, sessionId) !== undefined);
  return (
    <IconButton
      label={`${title} pane`}
      title={keys ? `${title} (${formatKeys(keys)})` : title}
      icon={icon}
      aria-pressed={isOpen}
      onPointerEnter={() => prefetch(tool.load)}
      onClick={() => attempt(() => toggleTool(kind, sessionId, ({ zoomed }) => !zoomed))}
      className="aria-pressed:bg-selected aria-pressed:text-ink @max-[30rem]/pane:hidden"
    />
  );
}

/** In a conversation's header. */
export const PaneButtons = memo(function PaneButtons({
  sessionId,
}: {
  sessionId: string | undefined;
}) {
  const kinds = useSessionPart(sessionId, paneKindsFor) ?? paneKindsFor(undefined);
  const tools = sessionId ? kinds.map((tool) => toolAction(tool, sessionId)) : [];
  const first = sessionId ? kinds.slice(0, BUTTONS) : [];
  const groups = [tools, [...SPLITS, ...SPLITS_WITH_SESSION], SAVED_LAYOUTS];
  return (
    <>
      {sessionId &&
        first.map((tool) => <ToolButton key={tool.kind} tool={tool} sessionId={sessionId} />)}
      <Menu
        label="Panes"
        align="end"
        onOpen={() => first.forEach(({ load }) => prefetch(load))}
        sections={groups.map((actions) => ({ actions }))}
      >
        <PanelsTopLeft aria-hidden size={15} />
      </Menu>
    </>
  );
});
