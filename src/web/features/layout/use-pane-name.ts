import { LayoutPanelLeft, MessageSquare } from 'lucide-react';
import type { LayoutPane } from '../../../contract/layouts.ts';
import { isConversation } from '../../../core/layout/layout.ts';
import { useSessionPart } from '../sessions/store.ts';
import { kindOf } from './pane-kinds.ts';
import { useLayout } from './store.ts';

/** `detail` says whose tool it is, where that is not plain to see. `label` has it all. */
export function usePaneName(pane: LayoutPane) {
  const sessionTitle = useSessionPart(pane.sessionId, ({ title }) => title);
  const hasOneConversation = useLayout(({ panes }) => panes.filter(isConversation).length === 1);
  if (isConversation(pane)) {
    const title = sessionTitle ?? (pane.sessionId ? 'Session' : 'New session');
    return { icon: MessageSquare, title, label: `Conversation ${pane.id}: ${title}` };
  }
  const { icon = LayoutPanelLeft, title = pane.kind } = kindOf(pane.kind) ?? {};
  const detail = hasOneConversation && pane.follows ? undefined : sessionTitle;
  return { icon, title, detail, label: detail ? `${title}: ${detail}` : title };
}
