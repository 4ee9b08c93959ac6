import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { LIMITS } from '../../contract/limits.ts';
import { MOD_TOOLS } from '../../contract/mod-tools.ts';
import { EDITS_WILL_BE_LOST, INSTALL_MOD, NOT_SANDBOXED } from '../../core/mods.ts';
import { namesIn } from '../../node/files.ts';
import { Turns } from '../../node/turns.ts';
import type { AskPerson } from '../claude/asks.ts';
import type { Params, ToolCall } from '../claude/mcp-server.ts';
import type { SessionParts } from '../sessions/parts.ts';
import { readApi, searchApi } from './api-reference.ts';
import { exampleFolder } from './fetch.ts';
import { type File, readFiles, shown, withChanges, writeFiles } from './files.ts';
import { guideFor } from './guide.ts';
import { assertAllowed, examine, installCandidate, installedFiles, reviewOf } from './install.ts';
import { WRITTEN_HERE } from './policy.ts';
import { draftsFolderOf, isKnownTo, isOnIn, projectOf } from './store.ts';
import { assertName } from './validate.ts';

const writing = new Turns();

/** By draft directory: the hash of the installed mod that the draft was copied from. */
const baseHashes = new Map<string, string | undefined>();

const draftsOf = ({ record }: SessionParts) => draftsFolderOf(record.id);

/** The session's draft, which starts as the installed mod. */
async function draftOf(session: SessionParts, name: string): Promise<File[]> {
  assertName(name);
  const { mods } = session.services;
  const folder = join(draftsOf(session), name);
  if (existsSync(folder)) return readFiles(folder);
  const installed = mods.store.find(name);
  if (!installed || !isKnownTo(installed, session.record)) return [];
  await assertAllowed(installed.sources);
  return (await installedFiles(mods, name)) ?? [];
}

async function candidateFrom(name: string, files: File[]) {
  const origin = 'Written by Claude';
  const candidate = await examine({ files, origin, wish: null, sources: [WRITTEN_HERE] });
  if (candidate.name === name) return candidate;
  throw new Error(`The manifest names the mod "${candidate.name}", and not "${name}".`);
}

async function read(session: SessionParts, name: string): Promise<string> {
  const draft = await draftOf(session, name);
  const example = exampleFolder(name);
  const { files } = shown(!draft[0] && example ? await readFiles(example) : draft);
  if (!files[0]) throw new Error(`There is no mod or draft named "${name}".`);
  return files.map(({ path, text }) => `==> ${path}\n${text ?? '(not text)'}`).join('\n\n');
}

async function write(session: SessionParts, input: Params): Promise<string> {
  const { name, files: changes } = MOD_TOOLS.write_mod.input.parse(input);
  const files = withChanges(await draftOf(session, name), changes);
  if (namesIn(draftsOf(session)).filter((each) => each !== name).length >= LIMITS.mods) {
    throw new Error(`A session can have at most ${LIMITS.mods} drafts.`);
  }
  const folder = join(draftsOf(session), name);
  if (!existsSync(folder)) baseHashes.set(folder, session.services.mods.store.find(name)?.hash);
  await rm(folder, { recursive: true, force: true });
  await writeFiles(folder, files);
  await candidateFrom(name, files).catch((error: Error) => {
    throw new Error(`The draft is saved, but cannot be installed yet. ${error.message}`);
  });
  return 'The draft is saved and valid. Nothing of it runs until the user approves install_mod.';
}

async function install(session: SessionParts, askPerson: AskPerson, call: Call): Promise<string> {
  const { name, where } = MOD_TOOLS.install_mod.input.parse(call.input);
  const { record, services } = session;
  const { mods } = services;
  const files = await writing.take(() => draftOf(session, name));
  if (!files[0]) throw new Error(`There is no draft named "${name}". Make it with write_mod.`);
  const candidate = await candidateFrom(name, files);
  const { hash: _, origin: __, discardsEdits, ...review } = await reviewOf(mods, candidate);
  const draftDirectory = join(draftsOf(session), name);
  // A draft has the edits that were made before it.
  const isStale =
    existsSync(draftDirectory) && baseHashes.get(draftDirectory) !== mods.store.find(name)?.hash;
  const editsWarning = discardsEdits && isStale ? ` ${EDITS_WILL_BE_LOST}` : '';
  const isNew = review.changed === null;
  const project = isNew && where === 'project' ? projectOf(record) : undefined;
  const reach = isNew
    ? `It will be on ${project ? `in ${project}` : 'in every session on this machine'}.`
    : `It replaces the installed ${name}, wherever that is on.`;
  const outside = record.sandbox ? ' That includes sessions outside any sandbox.' : '';

  // In every mode, and past Claude Code's own gate, where a rule or a mod could answer.
  const answer = await askPerson({
    kind: 'permission',
    tool: INSTALL_MOD,
    input: review,
    itemId: call.itemId,
    reason: `${NOT_SANDBOXED} ${reach}${outside}${editsWarning}`,
    rules: [],
    signal: call.signal,
    insistent: true,
  });
  if (answer.type !== 'allow') throw new Error(answer.type === 'deny' ? answer.reason : 'Denied.');
  const hasSpread = await installCandidate(mods, candidate, project);
  await writing.take(() => rm(draftDirectory, { recursive: true, force: true }));
  baseHashes.delete(draftDirectory);

  const done = `${name} is installed`;
  if (record.modsOff || mods.store.areOff) return `${done}, but the user has switched mods off.`;
  if (!isOnIn(mods.store.get(name), projectOf(record))) return `${done}, but switched off here.`;
  if (!hasSpread) return `${done}, and may still be loading.`;
  return record.modNotice ? `${done}. ${record.modNotice}` : `${done}, and loaded in this session.`;
}

type Call = ToolCall & { name: string; input: Params };

export async function useModTool(session: SessionParts, askPerson: AskPerson, call: Call) {
  await assertAllowed([WRITTEN_HERE]);
  if (call.name === 'install_mod') return install(session, askPerson, call);
  if (call.name === 'write_mod') return writing.take(() => write(session, call.input));
  const { name, search, line } = MOD_TOOLS.read_mod_guide.input.parse(call.input);
  if (search) return searchApi(search);
  if (line) return readApi(line);
  return name ? writing.take(() => read(session, name)) : guideFor(session);
}
