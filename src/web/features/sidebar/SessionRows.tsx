import { defaultRangeExtractor, type Range, useVirtualizer } from '@tanstack/react-virtual';
import { type MouseEvent, useCallback, useEffect, useEffectEvent, useRef, useState } from 'react';
import { useRoute } from '../../route.ts';
import { attempt } from '../../ui/action.ts';
import { cx } from '../../ui/cx.ts';
import { showMenu } from '../../ui/show-menu.tsx';
import { useNow } from '../../ui/use-now.ts';
import { useSessions } from '../sessions/store.ts';
import { MoreRow } from './FamilyControls.tsx';
import { GroupHeading } from './GroupHeading.tsx';
import type { Row } from './layout.ts';
import { groupMenu, rowMenu } from './menus.ts';
import { NoRows } from './NoRows.tsx';
import { onRowKey } from './row-keys.ts';
import { SessionRow } from './SessionRow.tsx';
import { selectUpTo } from './selection.ts';
import { useCursor } from './use-cursor.ts';
import { useDrag } from './use-drag.ts';
import { useRows } from './use-rows.ts';

const SESSION_HEIGHT = 50;
const HEADING_HEIGHT = 40;
const INDENT = 15;

export function SessionRows() {
  const openId = useRoute((route) => route.sessionId);
  const now = useNow(30_000);
  const scroller = useRef<HTMLDivElement>(null);
  const [hasPointer, setHasPointer] = useState(false);
  const [menuKey, setMenuKey] = useState<string>();
  const drag = useDrag();
  const rows = useRows(hasPointer || drag.isDragging || menuKey !== undefined, openId);
  const cursor = useCursor(rows, scroller);

  // oxlint-disable-next-line react/incompatible-library -- nothing here memoises what it returns
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => (rows[index]?.session ? SESSION_HEIGHT : HEADING_HEIGHT),
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    // The row with the focus, or being dragged, must outlast a scroll.
    rangeExtractor: useCallback(
      (range: Range) => {
        const indexes = new Set(defaultRangeExtractor(range)).add(cursor.index ?? range.startIndex);
        return [...indexes].filter((index) => index >= 0).sort((a, b) => a - b);
      },
      [cursor.index],
    ),
    overscan: 5,
  });
  const items = virtual.getVirtualItems();
  const tabStop = cursor.index ?? (items.find(({ key }) => key === openId) ?? items[0])?.index;

  const reveal = useEffectEvent((id: string | undefined) => {
    const index = rows.findIndex(({ session }) => session && session.id === id);
    if (index >= 0 && !hasPointer) virtual.scrollToIndex(index);
  });
  const listedId = useSessions(({ byId }) => byId.get(openId ?? '')?.id);
  useEffect(() => reveal(listedId), [listedId]);

  function openMenu(event: MouseEvent<HTMLElement>, { key, session, group, more }: Row): void {
    if (more) return;
    const actions = session ? rowMenu(session.id) : groupMenu(group);
    if (actions.flat().length === 0) return;
    setMenuKey(key);
    const label = session ? 'Session actions' : `Actions for ${group.name}`;
    attempt(() => showMenu(event, label, actions).finally(() => setMenuKey(undefined)));
  }

  function drawRow(row: Row, index: number) {
    const shared = {
      isTabStop: index === tabStop,
      onMenu: (event: MouseEvent<HTMLElement>) => openMenu(event, row),
    };
    if (row.more) return <MoreRow {...row.more} isTabStop={shared.isTabStop} />;
    if (!row.session) return <GroupHeading group={row.group} {...shared} />;
    const onRange = () => selectUpTo(rows, index, openId ?? row.key);
    return (
      <SessionRow placed={row.session} fold={row.fold} now={now} onRange={onRange} {...shared} />
    );
  }

  return (
    <div
      ref={scroller}
      onPointerEnter={() => setHasPointer(true)}
      onPointerLeave={() => setHasPointer(false)}
      className="min-h-0 flex-1 overflow-y-auto px-2 select-none"
    >
      {rows.length === 0 && <NoRows />}
      <ul className="relative" style={{ height: virtual.getTotalSize() }}>
        {items.map(({ index, start, size }) => {
          const row = rows[index];
          if (!row) return null;
          return (
            // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- they come up from its link or button
            <li
              key={row.key}
              aria-level={(row.depth ?? 0) + 1}
              aria-posinset={index + 1}
              aria-setsize={rows.length}
              data-menu={row.key === menuKey ? '' : undefined}
              onFocus={({ target }) => cursor.onFocus(index, target)}
              onKeyDown={(event) => onRowKey(event, rows, index, cursor.moveTo)}
              onContextMenu={(event) => openMenu(event, row)}
              {...drag.handlersFor(row)}
              className={cx(
                'group absolute inset-x-0 flex items-center pb-0.5',
                Boolean(row.depth) && 'border-l border-line pl-0.5',
                row.group.key === drag.target && 'bg-working-wash',
              )}
              style={{ top: start, height: size, left: (row.depth ?? 0) * INDENT }}
            >
              {drawRow(row, index)}
            </li>
          );
        })}
      </ul>
    </div>
  );
}
