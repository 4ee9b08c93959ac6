import { useEffect } from 'react';
import { useRoute } from '../../route.ts';
import logo from '../../ui/logo.svg?raw';
import { useSessionPart, useSessions } from './store.ts';
import { useWaitingCount } from './waiting.ts';

const PAGE_TITLES = {
  inbox: 'Inbox',
  board: 'Board',
  schedules: 'Scheduled tasks',
  mods: 'Mods',
  usage: 'Usage',
};

/** A tab's icon cannot see the page's tokens, so this is the dark theme's amber. */
const badge = (count: number) => `
  <circle cx="20" cy="20" r="12" fill="#f2b547"/>
  <text x="20" y="26.5" text-anchor="middle" font-family="sans-serif" font-weight="bold"
    font-size="${count > 9 ? 16 : 19}" fill="#141517">${count > 9 ? '9+' : count}</text>`;

function showInIcon(count: number): (() => void) | undefined {
  const link = document.querySelector<HTMLLinkElement>('link[rel=icon]');
  if (!link || count === 0) return undefined;
  const plain = link.href;
  const svg = logo.replace('</svg>', `${badge(count)}</svg>`);
  link.href = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  return () => {
    link.href = plain;
  };
}

/** "(2) Fix the parser · Ropewalk", where 2 sessions need you. The icons have the count too. */
export function useTabTitle(): void {
  const { page, sessionId } = useRoute();
  const title =
    useSessionPart(sessionId, (session) => session.title) ?? (page && PAGE_TITLES[page]);
  const waiting = useWaitingCount();
  const isCurrent = useSessions(({ status }) => status === 'current');
  useEffect(() => {
    document.title = `${waiting > 0 ? `(${waiting}) ` : ''}${title ? `${title} · ` : ''}Ropewalk`;
  }, [title, waiting]);
  useEffect(() => showInIcon(waiting), [waiting]);
  useEffect(() => {
    // Not while the count is unknown: a phone drops the connection whenever the app is left.
    // Only some browsers have badges, and iOS refuses until notifications are allowed.
    if (isCurrent) navigator.setAppBadge?.(waiting).catch(() => {});
  }, [waiting, isCurrent]);
}
