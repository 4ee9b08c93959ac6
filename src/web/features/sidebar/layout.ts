import type { Section } from '../../../contract/sections.ts';
import type { Session } from '../../../contract/sessions.ts';
import { projectNames } from '../folders/project-names.ts';
import { isRemote, onMachine } from '../machines/names.ts';
import { nest } from './nesting.ts';

export interface View {
  show: 'all' | 'needs-you' | 'archived';
  byProject: boolean;
  /** The keys of collapsed groups and families. A section's state is kept by the hub instead. */
  collapsed: string[];
  /** The sessions that show all of their children, however many. */
  whole: string[];
}

export interface Group {
  key: string;
  kind: 'pinned' | 'led' | 'section' | 'project' | 'recent' | 'filtered' | 'arrived';
  name: string;
  section?: Section;
  /** A project's folder, and the machine that has it. */
  path?: string;
  host?: string;
  collapsed: boolean;
  /** Without those that sit under another. */
  sessions: Session[];
  /** One of its sessions does, at any depth. */
  needsYou?: boolean;
}

export interface Fold {
  isOpen: boolean;
  count: number;
}

export interface More {
  parentId: string;
  hidden: number;
}

/** A session, the end of a long family, or else the heading of its group. */
export interface Row {
  /** Of a session, its id; but see `withUniqueKeys`. */
  key: string;
  group: Group;
  session?: Session;
  depth?: number;
  /** Of a session with children. */
  fold?: Fold;
  more?: More;
}

function group(kind: Group['kind'], name: string, more: Partial<Group> = {}): Group {
  return { key: kind, kind, name, collapsed: false, sessions: [], ...more };
}

/** Until then each goes by its path. Only twins on one machine need more than a folder's name. */
function nameProjects(projects: Group[]): void {
  for (const host of new Set(projects.map((project) => project.host))) {
    const there = projects.filter((project) => project.host === host);
    const names = projectNames(there.map(({ name }) => name));
    for (const project of there) project.name = onMachine(names.get(project.name) ?? '', host);
  }
}

function groupsOf(placed: readonly Session[], sections: Section[], view: View): Group[] {
  const collapsed = new Set(view.collapsed);
  const pinned = group('pinned', 'Pinned', { collapsed: collapsed.has('pinned') });
  const led = group('led', 'Projects', { collapsed: collapsed.has('led') });
  const recent = group('recent', 'Recent');
  const named = new Map<string | null, Group>();
  const projects = new Map<string, Group>();
  for (const section of sections) {
    const more = { key: `section ${section.id}`, section, collapsed: section.collapsed };
    named.set(section.id, group('section', section.name, more));
  }

  function projectGroup({ project: path, host }: Session): Group {
    const key = isRemote(host) ? `project ${host}:${path}` : `project ${path}`;
    const known = projects.get(key);
    if (known) return known;
    const added = group('project', path, { key, path, host, collapsed: collapsed.has(key) });
    projects.set(key, added);
    return added;
  }

  for (const session of placed) {
    const section = named.get(session.sectionId);
    if (session.pinned) pinned.sessions.push(session);
    if (session.pinned && !section) continue;
    const home = section ?? (session.role === 'project' ? led : undefined);
    (home ?? (view.byProject ? projectGroup(session) : recent)).sessions.push(session);
  }
  nameProjects([...projects.values()]);
  const top = [...[pinned, led].filter(({ sessions }) => sessions.length > 0), ...named.values()];
  if (projects.size > 0) return [...top, ...projects.values()];
  // Even an empty one is needed, as the place to drag a session out to.
  return top.length + recent.sessions.length > 0 ? [...top, recent] : [];
}

const alone = (session: Session, group: Group): Row[] => [{ key: session.id, group, session }];

/** A pinned session and its children also show in its section, where their keys get a prefix. */
function withUniqueKeys(rows: Row[], session: Session, group: Group): Row[] {
  if (!session.pinned || !group.section) return rows;
  return rows.map((row) => ({ ...row, key: `${group.key} ${row.key}` }));
}

function rowsOf(groups: Group[], rowsFor = alone): Row[] {
  const rows: Row[] = [];
  for (const group of groups) {
    rows.push({ key: group.key, group });
    if (group.collapsed) continue;
    for (const session of group.sessions) {
      rows.push(...withUniqueKeys(rowsFor(session, group), session, group));
    }
  }
  return rows;
}

/** The sidebar's list, from top to bottom. */
export function layOut(
  placed: readonly Session[],
  sections: Section[],
  view: View,
  openId?: string,
): Row[] {
  if (view.show === 'all') {
    const families = nest(
      placed.filter(({ archived }) => !archived),
      view,
      openId,
    );
    const groups = groupsOf(families.roots, sections, view);
    for (const each of groups)
      each.needsYou = each.sessions.some(({ id }) => families.waiting.has(id));
    return rowsOf(groups, families.rowsOf);
  }
  const isArchive = view.show === 'archived';
  const sessions = placed.filter((one) => (isArchive ? one.archived : one.state === 'needs-you'));
  const name = isArchive ? 'Archived' : 'Waiting for you';
  return sessions.length > 0 ? rowsOf([group('filtered', name, { sessions })]) : [];
}

/** Every row of `held` where it is, and after them the sessions that only `fresh` shows. */
export function holdRows(held: Row[], fresh: Row[]): Row[] {
  if (held === fresh || held.length === 0) return fresh;
  const shownIds = new Set(held.map(({ session }) => session?.id));
  const summaries = new Map(
    fresh.filter(({ session, fold }) => !session || fold).map((row) => [row.key, row]),
  );
  const kept = held.map((row) => {
    const now = summaries.get(row.key);
    if (row.session) return now?.fold === row.fold ? row : { ...row, fold: now?.fold };
    // What a heading says of its sessions stays true.
    return now ?? { ...row, group: { ...row.group, sessions: [], needsYou: false } };
  });
  const added: Row[] = [];
  for (const row of fresh) {
    if (!row.session || shownIds.has(row.session.id)) continue;
    shownIds.add(row.session.id);
    added.push(row);
  }
  const last = held.at(-1)?.group.key;
  // A child would seem to belong to whichever row is last.
  if (added.every((row) => row.group.key === last && !row.depth)) return kept.concat(added);
  const sessions = added.flatMap(({ session }) => session ?? []);
  return kept.concat(rowsOf([group('arrived', 'Just arrived', { sessions })]));
}
