// What goes into a sandbox, and what is kept of it and comes out.
import { rm } from 'node:fs/promises';
import { discardDownloads } from './download.ts';
import { savedFolder } from './saved.ts';

export { download } from './download.ts';
export { importWork } from './import.ts';
export type { Workplace } from './place.ts';
export { noteSetUp, restore, save } from './saved.ts';
export { seed } from './seed.ts';
export { admitSource, originOf } from './source.ts';

export async function discardWork(id: string): Promise<void> {
  await discardDownloads(id);
  await rm(savedFolder(id), { recursive: true, force: true });
}
