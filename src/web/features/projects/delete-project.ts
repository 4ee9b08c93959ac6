import { api, requireConnection } from '../../hub.ts';
import { loadPrompts } from '../../ui/on-demand.ts';
import { toast } from '../../ui/toast.ts';

/** Returns false if the user cancels. */
export async function confirmAndDeleteProject(id: string, name: string): Promise<boolean> {
  const { askChoice } = await loadPrompts();
  const isConfirmed = await askChoice({
    title: `Delete ${name}?`,
    description:
      'Its instructions, memory and Library are deleted for good. ' +
      'Its conversation and threads stay, as archived sessions.',
    options: [{ answer: true, label: 'Delete project', variant: 'danger' }],
  });
  if (!isConfirmed) return false;
  requireConnection();
  await api.projects.remove({ project: id, discard: true });
  toast(`Deleted ${name}`);
  return true;
}
