import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import type { ModReview, ModWish } from '../../contract/mods.ts';
import { badRequest, conflict, forbidden } from '../../node/errors.ts';
import { paths } from '../../node/paths.ts';
import { Turns } from '../../node/turns.ts';
import { inScratch } from './claude-command.ts';
import { type Fetched, fetchMod } from './fetch.ts';
import { type File, readFiles, shown, withChanges, writeFiles } from './files.ts';
import type { Mods } from './mods.ts';
import { banOnSources, type Source, WRITTEN_HERE } from './policy.ts';
import { folderOfMod, type ModRecord, switched } from './store.ts';
import { modSupport } from './support.ts';
import { validate } from './validate.ts';

export type Candidate = Fetched & Pick<ModRecord, 'name' | 'description' | 'version' | 'hash'>;

const REVIEWS_KEPT = 8;
const REVIEW_MS = 3600_000;

/** What has been shown, by its hash. It is installed from here, whatever its source holds by then. */
const reviewed = new Map<string, Candidate>();
const forgetting = setTimeout(() => reviewed.clear(), REVIEW_MS).unref();
const changes = new Turns();

/** Rejects unless mods, from each of these sources, may be loaded here. */
export async function assertAllowed(...chains: Source[][]) {
  const { managed, problem } = await modSupport();
  const ban = problem ?? chains.map((sources) => banOnSources(managed, sources)).find(Boolean);
  if (ban) throw forbidden(ban);
  return managed;
}

export async function examine(fetched: Fetched): Promise<Candidate> {
  return { ...fetched, ...(await validate(fetched.files)), hash: shown(fetched.files).hash };
}

export async function installedFiles(mods: Mods, name: string): Promise<File[] | undefined> {
  return mods.store.find(name) && readFiles(folderOfMod(name)).catch(() => []);
}

export async function reviewOf(mods: Mods, candidate: Candidate): Promise<ModReview> {
  const { name, description, origin, files } = candidate;
  const old = await installedFiles(mods, name);
  const lackedBy = (others: File[]) => (file: File) =>
    !others.some(({ path, content }) => path === file.path && content.equals(file.content));
  const differing = old && [...files.filter(lackedBy(old)), ...old.filter(lackedBy(files))];
  const changed = differing ? [...new Set(differing.map(({ path }) => path))] : null;
  const installed = mods.store.find(name);
  const isEdited =
    installed?.sources.some(({ source }) => source === WRITTEN_HERE.source) ||
    installed?.hash !== shown(old ?? []).hash;
  const discardsEdits = Boolean(isEdited && old?.[0] && changed?.[0]);
  return { name, description, origin, changed, discardsEdits, ...shown(files) };
}

export async function review(mods: Mods, wish: ModWish) {
  const fetched = await fetchMod(wish, await assertAllowed());
  if (Array.isArray(fetched)) return { review: null, offers: fetched };
  const candidate = await examine(fetched);
  const { hash } = candidate;
  reviewed.delete(hash);
  reviewed.set(hash, candidate);
  for (const old of [...reviewed.keys()].slice(0, -REVIEWS_KEPT)) reviewed.delete(old);
  forgetting.refresh();
  return { review: await reviewOf(mods, candidate), offers: [] };
}

function moveAway(name: string, scratch: string): void {
  if (existsSync(folderOfMod(name))) renameSync(folderOfMod(name), join(scratch, 'old'));
}

/** A new mod is switched on, for `project` or everywhere. One that is updated keeps its switches. */
async function put(mods: Mods, { files, ...facts }: Candidate, project?: string): Promise<void> {
  await assertAllowed(facts.sources);
  const { name } = facts;
  if (!mods.store.find(name) && mods.store.all().length >= LIMITS.mods) {
    throw badRequest(`A machine can have at most ${LIMITS.mods} mods.`);
  }
  await inScratch(async (scratch) => {
    await writeFiles(join(scratch, 'new'), files);
    mkdirSync(paths.mods, { recursive: true });
    moveAway(name, scratch);
    renameSync(join(scratch, 'new'), folderOfMod(name));
    const { everywhere = !project, exceptions = [] } = mods.store.find(name) ?? {};
    const mod = { ...facts, everywhere, exceptions };
    mods.store.put(project ? switched(mod, true, project) : mod);
  });
  mods.errors.delete(name);
}

export async function installCandidate(mods: Mods, candidate: Candidate, project?: string) {
  await changes.take(() => put(mods, candidate, project));
  return mods.spread();
}

export async function install(mods: Mods, hash: string, project?: string) {
  const candidate = reviewed.get(hash);
  if (!candidate) throw conflict('That review has run out. Look at the mod again.');
  await installCandidate(mods, candidate, project);
  return { name: candidate.name };
}

export async function edit(mods: Mods, wish: Record<'name' | 'hash' | 'path' | 'text', string>) {
  const files = await changes.take(async () => {
    const { name, origin, sources, wish: from } = mods.store.get(wish.name);
    await assertAllowed(sources);
    const old = await readFiles(folderOfMod(name));
    if (shown(old).hash !== wish.hash) {
      throw conflict(`${name} has changed since you opened it. Copy your text, and open it again.`);
    }
    const candidate = await examine({
      files: withChanges(old, { [wish.path]: wish.text }),
      origin: origin.replace(/(, edited)?$/, ', edited'),
      wish: from,
      sources: [WRITTEN_HERE, ...sources.filter(({ source }) => source !== WRITTEN_HERE.source)],
    });
    if (candidate.name !== name) throw badRequest("An edit cannot change the mod's name.");
    await put(mods, candidate);
    return candidate.files;
  });
  await mods.spread();
  return shown(files);
}

export async function remove(mods: Mods, name: string): Promise<void> {
  mods.store.remove(mods.store.get(name).name);
  mods.errors.delete(name);
  // The files go last, so that no session finds a mod of its own gone.
  await mods.spread();
  await changes.take(() =>
    inScratch(async (scratch) => mods.store.find(name) ?? moveAway(name, scratch)),
  );
}
