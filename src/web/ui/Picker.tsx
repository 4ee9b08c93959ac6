// oxlint-disable jsx-a11y/no-static-element-interactions, jsx-a11y/click-events-have-key-events -- the roles vary, and the text field takes the keys
import { type LucideIcon, Search, X } from 'lucide-react';
import { Fragment, type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import { IconButton } from './Button.tsx';
import { cx } from './cx.ts';
import { DialogFrame } from './Dialog.tsx';
import { Kbd } from './Kbd.tsx';

export interface PickerRow {
  id: string;
  /** Shown as a heading wherever it differs from the row before. */
  group?: string;
  content: ReactNode;
  pick: () => void;
  /** A second button on the row, and what Shift+Enter does. */
  other?: { button: ReactNode; pick: () => void };
}

interface Props {
  label: string;
  placeholder: string;
  icon?: LucideIcon;
  query: string;
  onQuery: (query: string) => void;
  /** Makes it a search: wider, with these below a search box whose text starts out selected. */
  filters?: ReactNode;
  rows: PickerRow[];
  /** Why there are no rows, or no more. */
  remark?: ReactNode;
  /** Keys and what they do. */
  hints: Record<string, string>;
  onClose: () => void;
}

// An option of a list box cannot hold a button; a row of a grid can.
const LIST = { list: 'listbox', row: 'option', cell: undefined } as const;
const GRID = { list: 'grid', row: 'row', cell: 'gridcell' } as const;

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

const selectText = (input: HTMLInputElement | null) => input?.select();

/** A dialog with a text field above rows that the arrow keys walk through. */
export function Picker({ label, query, rows, icon: Icon = Search, filters, ...props }: Props) {
  const listId = useId();
  // By id, so that Enter picks the marked row even if others arrive meanwhile.
  const [mark, setMark] = useState<{ id: string | undefined; query: string }>();
  const marked = mark?.query === query ? rows.findIndex((row) => row.id === mark.id) : 0;
  const active = Math.max(marked, 0);
  const activeId = rows.length > 0 ? `${listId}-${active}` : undefined;
  const roles = rows.some((row) => row.other) ? GRID : LIST;
  const field = filters
    ? { role: 'searchbox', 'aria-label': label, ref: selectText }
    : { role: 'combobox', 'aria-label': props.placeholder, 'aria-expanded': rows.length > 0 };

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    const step = STEPS[event.key];
    if (step) setMark({ id: rows.at((active + step) % rows.length)?.id, query });
    else if (event.key === 'Enter') (event.shiftKey ? rows[active]?.other : rows[active])?.pick();
    else return;
    event.preventDefault();
  }

  return (
    <DialogFrame label={label} size={filters ? 'wide' : 'md'} onClose={props.onClose}>
      <div className="flex items-center gap-2.5 border-b border-line pr-2 pl-4">
        <Icon aria-hidden size={15} className="text-muted" />
        <input
          {...field}
          aria-haspopup={roles.list}
          aria-controls={listId}
          aria-activedescendant={activeId}
          placeholder={props.placeholder}
          spellCheck={false}
          autoCapitalize="off"
          autoComplete="off"
          value={query}
          onChange={(event) => props.onQuery(event.target.value)}
          onKeyDown={onKeyDown}
          className="h-12 min-w-0 flex-1 text-base outline-none placeholder:text-muted touch:text-[1rem]"
        />
        <IconButton label="Close" icon={X} onClick={() => props.onClose()} />
      </div>
      {filters}
      <div
        id={listId}
        role={roles.list}
        aria-label={filters ? 'Results' : label}
        hidden={rows.length === 0}
        // Tab leads through the filters to here, where the keys work as in the field.
        {...(filters ? { tabIndex: 0, onKeyDown, 'aria-activedescendant': activeId } : {})}
        // The focus stays in the text field.
        onMouseDown={(event) => event.preventDefault()}
        className={cx(
          'min-h-0 scroll-py-8 overflow-y-auto p-1.5 -outline-offset-2',
          !filters && 'md:max-h-104',
        )}
      >
        {rows.map((row, index) => (
          <Fragment key={row.id}>
            {row.group !== rows[index - 1]?.group && (
              <div aria-hidden className="truncate px-2.5 pt-2 pb-1 text-xs text-muted">
                {row.group}
              </div>
            )}
            <div
              id={`${listId}-${index}`}
              role={roles.row}
              aria-selected={index === active}
              onPointerMove={() => index === active || setMark({ id: row.id, query })}
              className="flex cursor-pointer items-center rounded-md aria-selected:bg-hover"
            >
              <div
                role={roles.cell}
                onClick={row.pick}
                className="flex min-w-0 flex-1 items-center gap-2.5 px-2.5 py-2 touch:py-3"
              >
                {row.content}
              </div>
              {row.other && (
                <div role={roles.cell} className="pr-1.5">
                  {row.other.button}
                </div>
              )}
            </div>
          </Fragment>
        ))}
      </div>
      <output className="px-4 py-4 text-muted wrap-anywhere empty:hidden">{props.remark}</output>
      <div className="flex gap-4 border-t border-line px-4 py-2 text-xs text-muted touch:hidden">
        {Object.entries(props.hints).map(([keys, does]) => (
          <span key={keys}>
            <Kbd>{keys}</Kbd> {does}
          </span>
        ))}
      </div>
    </DialogFrame>
  );
}
