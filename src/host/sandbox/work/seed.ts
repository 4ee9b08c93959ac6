// Fills a session's first sandbox.
import { closeSync, existsSync, readlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, posix, sep } from 'node:path';
import { getErrorReason } from '../../../core/format.ts';
import { badRequest } from '../../../node/errors.ts';
import { errorCode } from '../../../node/files.ts';
import { resolveFolder } from '../../folders/resolve.ts';
import { settingsIn } from '../../git/run.ts';
import {
  bytesOf,
  type Entry,
  fileEntry,
  fromRaw,
  openToRead,
  pack,
  partsOf,
  type RawPath,
  toRaw,
} from './archive.ts';
import { cloneAddress } from './git-address.ts';
import { USER_CONFIG, userConfig } from './git-config.ts';
import { historyOf } from './history.ts';
import { send, topOf, type Workplace } from './place.ts';
import { checkoutFor, uploadPath, wayTo } from './source.ts';
import { type Found, Survey } from './survey.ts';

function* copyOf(found: Found, from: RawPath, path: RawPath): Generator<Entry> {
  let file: number | undefined;
  try {
    if (found.kind === 'link') {
      const target = readlinkSync(bytesOf(from), 'latin1').replaceAll(sep, '/');
      return yield { kind: 'link', path, target };
    }
    if (found.kind === 'folder') return yield { kind: 'folder', path, mode: found.mode };
    file = openToRead(from);
    yield { ...found, kind: 'file', path, content: partsOf(file) };
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return;
    throw badRequest(
      `${fromRaw(from)} cannot be copied into the sandbox: ${getErrorReason(error)}.`,
    );
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

async function surveyDirectory(folder: string): Promise<Survey> {
  const checkout = await checkoutFor(folder);
  const top = checkout ?? folder;
  const survey = new Survey(top);
  await (checkout ? survey.addRepository('', wayTo(top, folder) || '.') : survey.addTopDirectory());
  return survey;
}

async function* generateSurveyEntries(survey: Survey, to: RawPath): AsyncGenerator<Entry> {
  for (const found of survey.found) {
    yield* copyOf(found, survey.locate(found.path), `${to}/${found.path}`);
  }
  for (const { path, settings } of survey.repositories) {
    yield* historyOf(join(survey.top, fromRaw(path)), posix.join(to, path, '.git'), settings);
  }
}

async function* entriesFor(place: Workplace, survey: Survey | undefined): AsyncGenerator<Entry> {
  const { source, home } = place.sandbox;
  const inside = (path: string) => toRaw(posix.relative(place.layout.root, path));
  const top = inside(topOf(place));
  // A machine without git has no name to give.
  const settings = settingsIn(existsSync(home) ? home : homedir()).catch(() => []);
  // An earlier try may have got part of the way.
  yield { kind: 'gone', path: top };
  yield { kind: 'folder', path: inside(place.cwd), mode: 0o755 };
  if (survey) yield* generateSurveyEntries(survey, top);
  for (const { attachmentId, path } of source.kind === 'files' ? source.files : []) {
    const base64 = await place.attachments.read(place.attachments.get(attachmentId));
    yield fileEntry(`${top}/${toRaw(uploadPath(path))}`, Buffer.from(base64, 'base64'));
  }
  yield fileEntry(USER_CONFIG, userConfig(await settings));
}

/** Returns the paths of the credential files that were not copied. */
export async function seed(place: Workplace): Promise<string[]> {
  const { source, home } = place.sandbox;
  const survey = source.kind === 'folder' ? await surveyDirectory(resolveFolder(home)) : undefined;
  await send(place.channel.open('work.seed'), pack(entriesFor(place, survey)));
  if (source.kind === 'git') {
    const { url, ref } = source;
    await place.channel.call('work.clone', { url: cloneAddress(url), ref, folder: place.cwd });
  }
  return survey?.omittedCredentials.map(fromRaw) ?? [];
}
