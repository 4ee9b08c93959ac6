import { Menu } from '@base-ui/react/menu';
import { Check } from 'lucide-react';
import { useMemo } from 'react';
import { isOffered } from '../features/sign-in/role.ts';
import { type Action, attempt } from './action.ts';
import { cx } from './cx.ts';
import { formatKeys } from './keys.ts';
import { isRepeatOfLastClick } from './repeated-input.ts';
import { usePhone } from './use-phone.ts';

export interface MenuSection {
  /** A heading, or a remark in place of actions. */
  label?: string;
  actions: Action[];
}

export interface MenuPopupProps {
  label: string;
  sections: MenuSection[];
  align: 'start' | 'end';
  trigger: HTMLElement;
  /** Where it opens, if not at the trigger. */
  at?: DOMRect;
  onClose: () => void;
}

function Row({ action }: { action: Action }) {
  const { title, description, keys, checked, danger } = action;
  const Icon = checked ? Check : action.icon;
  return (
    <Menu.Item
      {...(checked !== undefined && { role: 'menuitemradio', 'aria-checked': checked })}
      label={title}
      onClick={() => attempt(action.run)}
      className={cx(
        'flex cursor-pointer gap-2 rounded-md px-2 py-1.5 outline-none select-none',
        'data-highlighted:bg-hover touch:py-3',
        danger && 'text-danger',
      )}
    >
      <span className={cx('mt-0.5 w-4 shrink-0', !checked && !danger && 'text-muted')}>
        {Icon && <Icon aria-hidden size={14} />}
      </span>
      <span className="min-w-0 flex-1 wrap-anywhere">
        {title}
        {description && <span className="block text-xs text-muted">{description}</span>}
      </span>
      {keys && <span className="pl-4 text-xs text-muted touch:hidden">{formatKeys(keys)}</span>}
    </Menu.Item>
  );
}

export function MenuPopup({ label, sections, align, trigger, at, onClose }: MenuPopupProps) {
  const phone = usePhone();
  const anchor = useMemo(() => (at ? { getBoundingClientRect: () => at } : trigger), [at, trigger]);

  function handleOpenChange(isOpen: boolean, details: Menu.Root.ChangeEventDetails): void {
    const { reason, event } = details;
    // The second press of a double click on the trigger is outside the menu that the first opened.
    const isRepeat =
      reason === 'outside-press' && event instanceof MouseEvent && isRepeatOfLastClick(event);
    if (isRepeat) details.cancel();
    else if (!isOpen) onClose();
  }

  return (
    <Menu.Root open onOpenChange={handleOpenChange}>
      <Menu.Portal container={trigger.closest<HTMLElement>('main, nav') ?? undefined}>
        <Menu.Positioner
          anchor={anchor}
          align={align}
          sideOffset={4}
          // A phone has no room for a long menu on either side of a row.
          collisionAvoidance={at && phone ? { side: 'shift', align: 'shift' } : undefined}
          positionMethod="fixed"
          // Above the toasts, which sit where the header's menu opens.
          className="z-60"
        >
          <Menu.Popup
            aria-label={label}
            className={cx(
              'max-h-(--available-height) max-w-[min(28rem,var(--available-width))] min-w-48',
              'animate-rise divide-y divide-line overflow-y-auto rounded-lg outline-none',
              'border border-line-strong bg-raised text-sm shadow-float',
            )}
          >
            {sections.map((section, index) => (
              <Menu.Group key={index} className="p-1 empty:hidden">
                {section.label && (
                  <Menu.GroupLabel className="px-2 py-1 text-xs text-muted wrap-anywhere">
                    {section.label}
                  </Menu.GroupLabel>
                )}
                {section.actions.filter(isOffered).map((action) => (
                  <Row key={action.id} action={action} />
                ))}
              </Menu.Group>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
