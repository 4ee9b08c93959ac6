import type { ComponentProps } from 'react';
import { addressOf, navigate, type Route } from '../route.ts';

interface Props extends ComponentProps<'a'> {
  to: Route;
  /** In place of going there on a plain click. One with a modifier opens another tab, as ever. */
  onOpen?: () => void;
}

export function RouteLink({ to, onOpen = () => navigate(to), children, ...link }: Props) {
  return (
    <a
      href={addressOf(to)}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        onOpen();
      }}
      {...link}
    >
      {children}
    </a>
  );
}
