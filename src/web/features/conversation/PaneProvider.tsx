import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { flushSync } from 'react-dom';
import { untilAnswered } from '../../../client/retry.ts';
import type { LayoutPane } from '../../../contract/layouts.ts';
import { LIMITS } from '../../../contract/limits.ts';
import type { Catalog, Choices, Session } from '../../../contract/sessions.ts';
import { api } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { loadPrompts } from '../../ui/on-demand.ts';
import { newDraftKey } from '../composer/drafts.ts';
import { useIsAway } from '../connection/status.ts';
import { pickFolder } from '../folders/dialogs.ts';
import { withTrust } from '../folders/trust.ts';
import {
  changeSetup,
  draftFolder,
  resetSetup,
  setupOf,
  showStarted,
  UNCHANGED,
  useSetup,
} from '../new-session/draft.ts';
import { onceUserStays } from '../new-session/landing.ts';
import { updateSession } from '../sessions/actions.ts';
import { learnSessions, useSessionPart } from '../sessions/store.ts';
import {
  type CatalogSource,
  fetchCatalog,
  rememberCatalog,
  useCatalog,
  warmUp,
} from './catalog.ts';
import { type FirstMessage, type Pane, PaneContext, type Start } from './pane.ts';
import { holdConversation, nextUpdate } from './store.ts';

/** What differs between a session and one that is yet to start. */
interface Subject
  extends Pick<Pane, 'host' | 'cwd' | 'isCloud' | 'knownChoices'>,
    Omit<Start, 'host' | 'cwd'> {
  source: CatalogSource | undefined;
  choose: (change: Partial<Choices>) => unknown;
  setExtraDirs: (extraDirs: string[]) => unknown;
}

function useDraftSubject({ id, sessionId, folder }: LayoutPane): Subject {
  const isShown = sessionId === undefined;
  const { host, cwd } = folder ?? {};
  const { changed, sandbox, ...setup } = useSetup(id);
  const isCloud = sandbox !== undefined;
  // They are kept, in case the sandbox is switched off again.
  const { extraDirs, worktree } = isCloud ? UNCHANGED : setup;
  const isAway = useIsAway(host);
  const source = useMemo(
    () => (cwd === undefined ? undefined : { host, cwd, extraDirs, sandbox: isCloud || undefined }),
    [host, cwd, extraDirs, isCloud],
  );
  useEffect(() => {
    if (isShown && !source) attempt(() => draftFolder(id));
    if (!isShown || !source || isAway) return undefined;
    // The last new session may have used up the warm process.
    return onceUserStays(() => warmUp(source, { evenIfRecent: true }));
  }, [id, isShown, source, isAway]);

  return {
    host,
    cwd,
    extraDirs,
    worktree,
    sandbox,
    isCloud,
    source,
    knownChoices: { ...useCatalog(source).catalog?.defaults, ...changed },
    choose: (change) => changeSetup(id, { changed: { ...setupOf(id).changed, ...change } }),
    setExtraDirs: (dirs) => changeSetup(id, { extraDirs: dirs }),
  };
}

function useSessionSubject(id: string | undefined): Subject | undefined {
  const session = useSessionPart(id, ({ host, cwd, sandbox, model, effort, mode }) => {
    return { host, cwd, isCloud: sandbox !== null, model, effort, mode };
  });
  const extraDirs = useSessionPart(id, (whole) => whole.extraDirs);
  // Shown until it is answered, so that a second Shift+Tab goes on from the first.
  const [asked, setAsked] = useState<{ id: string; change: Partial<Choices> }>();
  if (id === undefined) return undefined;

  async function choose(
    target: Pick<Session, 'id' | 'host'>,
    change: Partial<Choices>,
  ): Promise<void> {
    const request = { id: target.id, change };
    setAsked(request);
    await updateSession(target, change).finally(() =>
      setAsked((latest) => (latest === request ? undefined : latest)),
    );
  }

  const { model, effort, mode } = session ?? {};
  return {
    host: session?.host,
    cwd: session?.cwd,
    isCloud: session?.isCloud ?? false,
    extraDirs: extraDirs ?? UNCHANGED.extraDirs,
    source: { id },
    knownChoices: { model, effort, mode, ...(asked?.id === id && asked.change) },
    choose: (change) => session && choose({ id, host: session.host }, change),
    setExtraDirs: (dirs) =>
      session && updateSession({ id, host: session.host }, { extraDirs: dirs }),
  };
}

async function createSession(
  paneId: string,
  first: FirstMessage & Start,
  catalog: Catalog | undefined,
): Promise<Session> {
  const input = { ...setupOf(paneId).changed, ...first };
  const session = await withTrust(
    () => untilAnswered(() => api.sessions.create(input)),
    first.host,
  );
  // The snapshot comes first: drawing would hold up the request for it, and then be done twice.
  const release = holdConversation(session.id);
  await nextUpdate(session.id);
  flushSync(() => {
    learnSessions([session]);
    if (catalog) rememberCatalog({ id: session.id }, catalog);
    showStarted(paneId, session.id);
    resetSetup(paneId);
  });
  release();
  return session;
}

async function confirmBypass(isCloud: boolean): Promise<boolean | undefined> {
  const { askChoice } = await loadPrompts();
  return askChoice({
    title: 'Bypass permissions?',
    description:
      'In this session Claude will run commands and change or delete files without asking, ' +
      (isCloud
        ? 'in its sandbox and in any folder that you connect.'
        : 'anywhere that your account can reach.'),
    options: [{ answer: true, label: 'Bypass permissions', variant: 'danger' }],
  });
}

export function PaneProvider(props: { pane: LayoutPane; children: ReactNode }) {
  const { id, sessionId } = props.pane;
  const draft = useDraftSubject(props.pane);
  const { source, choose, setExtraDirs, ...facts } = useSessionSubject(sessionId) ?? draft;
  const { host, cwd, extraDirs, isCloud } = facts;
  const isAway = useIsAway(host);
  const { model, effort, mode } = facts.knownChoices;
  const { catalog, error } = useCatalog(source);

  async function chooseWithCare(change: Partial<Choices>): Promise<void> {
    const entersBypass = change.mode === 'bypassPermissions' && mode !== change.mode;
    if (!entersBypass || (await confirmBypass(isCloud))) await choose(change);
  }

  async function addExtraDir(): Promise<void> {
    if (extraDirs.length >= LIMITS.extraFolders) {
      throw new Error(`A session can have at most ${LIMITS.extraFolders} extra folders`);
    }
    const dir = await pickFolder({ label: 'Add a folder', host, start: cwd });
    if (dir && dir !== cwd && !extraDirs.includes(dir)) await setExtraDirs([...extraDirs, dir]);
  }

  const pane: Pane = {
    ...facts,
    id,
    sessionId,
    draftKey: sessionId ?? newDraftKey(id),
    choices: model && effort && mode ? { model, effort, mode } : undefined,
    catalog,
    catalogError: error,
    needCatalog: () => source && warmUp(source),
    // A second refusal takes the place of the first in `catalogError`.
    retryCatalog: () =>
      void (source && withTrust(() => fetchCatalog(source), host).catch(() => {})),
    choose: (change) => attempt(() => chooseWithCare(change)),
    pickExtraDir: isCloud || isAway ? undefined : () => attempt(addExtraDir),
    removeExtraDir: (dir) => attempt(() => setExtraDirs(extraDirs.filter((kept) => kept !== dir))),
    create: (first) => createSession(id, first, catalog),
  };
  return <PaneContext value={pane}>{props.children}</PaneContext>;
}
