import { create } from 'zustand';
import { followSections } from '../../../client/follow.ts';
import { untilAnswered } from '../../../client/retry.ts';
import type { Section } from '../../../contract/sections.ts';
import type { Session } from '../../../contract/sessions.ts';
import { api, requireConnection } from '../../hub.ts';
import { loadPrompts } from '../../ui/on-demand.ts';
import { toast, toastError } from '../../ui/toast.ts';
import { isOwner, roleKnown } from '../sign-in/role.ts';
import { fileSessions } from './filing.ts';
import { useSessions } from './store.ts';

export const useSections = create<Section[]>(() => []);

async function keepSections(): Promise<void> {
  await roleKnown;
  if (!isOwner()) return;
  const { signal } = new AbortController();
  await followSections(api, (sections) => useSections.setState(sections, true), signal);
}

keepSections().catch(toastError);

export const moveToSection = (sessions: Session[], sectionId: string | null) =>
  fileSessions(sessions, { sectionId });

export async function changeSection(
  { id }: Section,
  change: { name?: string; collapsed?: boolean; position?: number },
): Promise<void> {
  requireConnection();
  await api.sections.update({ sectionId: id, ...change });
}

/** Asks for a name, and starts the section with `sessions`. */
export async function createSection(sessions: Session[]): Promise<void> {
  const { askText } = await loadPrompts();
  const sectionId = crypto.randomUUID();
  await askText({
    title: 'New section',
    label: 'Name',
    submitLabel: 'Create',
    async submit(name) {
      requireConnection();
      await untilAnswered(() => api.sections.create({ sectionId, name }));
      if (sessions.length > 0) await moveToSection(sessions, sectionId);
    },
  });
}

export async function renameSection(section: Section): Promise<void> {
  const { askText } = await loadPrompts();
  await askText({
    title: 'Rename section',
    label: 'Name',
    initial: section.name,
    submitLabel: 'Rename',
    submit: (name) => changeSection(section, { name }),
  });
}

export async function removeSection(section: Section): Promise<void> {
  const { id: sectionId, name, collapsed } = section;
  const position = useSections.getState().findIndex(({ id }) => id === sectionId);
  const members = useSessions.getState().placed.filter((one) => one.sectionId === sectionId);
  requireConnection();
  await api.sections.remove({ sectionId });

  async function undo(): Promise<void> {
    requireConnection();
    await api.sections.create({ sectionId, name });
    await changeSection(section, { position, collapsed });
    if (members.length > 0) await fileSessions(members, { sectionId });
  }
  toast(`Removed the section “${name}”. Its sessions stay.`, { title: 'Undo', run: undo });
}
