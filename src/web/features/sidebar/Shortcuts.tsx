import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { type Route, useRoute } from '../../route.ts';
import { type Action, attempt } from '../../ui/action.ts';
import { cx } from '../../ui/cx.ts';
import { formatKeys } from '../../ui/keys.ts';
import { RouteLink } from '../../ui/RouteLink.tsx';
import { canShow } from '../inbox/start.ts';
import { isOffered } from '../sign-in/role.ts';
import { closeDrawer } from './visibility.ts';

const SHORTCUT = cx(
  'flex h-8 w-full items-center gap-2 rounded-md px-2 text-sm touch:h-11',
  'hover:bg-hover aria-[current]:bg-selected',
);

interface Props {
  icon: LucideIcon;
  children: string;
}

export function Shortcut(props: Props & { action: Pick<Action, 'keys' | 'forRemote' | 'run'> }) {
  const { action, icon: Icon } = props;
  if (!isOffered(action)) return null;
  return (
    <button
      type="button"
      onClick={() => {
        closeDrawer();
        attempt(action.run);
      }}
      className={SHORTCUT}
    >
      <Icon aria-hidden size={14} className="text-muted" />
      {props.children}
      {action.keys && (
        <span aria-hidden className="ml-auto text-[0.6875rem] text-muted touch:hidden">
          {formatKeys(action.keys)}
        </span>
      )}
    </button>
  );
}

export function PageLink(props: Props & Pick<Route, 'page'> & { mark?: ReactNode }) {
  const { page, icon: Icon, children, mark } = props;
  const isOpen = useRoute((route) => route.page === page);
  if (!canShow({ page })) return null;
  return (
    <RouteLink to={{ page }} aria-current={isOpen ? 'page' : undefined} className={SHORTCUT}>
      <Icon aria-hidden size={14} className="text-muted" />
      {children}
      {mark}
    </RouteLink>
  );
}
