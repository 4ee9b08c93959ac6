import { onDemand } from '../../ui/on-demand.ts';
import type { FolderQuestion } from './FolderBrowser.tsx';

const loadBrowser = onDemand(() => import('./FolderBrowser.tsx'));
const loadRelocate = onDemand(() => import('./RelocateDialog.tsx'));
const loadRules = onDemand(() => import('./RulesDialog.tsx'));

/** Resolves with the real path of a folder that exists, or with nothing if the user cancels. */
export async function pickFolder(question: FolderQuestion): Promise<string | undefined> {
  return (await loadBrowser()).browseFolders(question);
}

/** Resolves with whether the directory was relocated. */
export async function openRelocate(host: string, missingDirectory: string): Promise<boolean> {
  return (await loadRelocate()).showRelocate(host, missingDirectory);
}

export async function openRules(host: string | undefined, cwd: string): Promise<void> {
  await (await loadRules()).showRules(host, cwd);
}
