import { existsSync } from 'node:fs';
import { mkdir, readdir, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, isAbsolute, resolve } from 'node:path';
import type { Lent, Loan } from '../../../contract/lending.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { formatBytes } from '../../../core/format.ts';
import { badRequest, forbidden } from '../../../node/errors.ts';
import { isInside } from '../../../node/paths.ts';
import { savedRules } from '../../claude/settings.ts';
import { destination } from '../../files/access.ts';
import { readWhole, withFile } from '../../files/read.ts';
import { saveFile } from '../../files/save.ts';
import { privateFolders } from '../../transcripts/locate.ts';
import { verdictOn } from './verdict.ts';

const LISTED = 1000;

async function list(path: string): Promise<string> {
  const entries = await readdir(path, { withFileTypes: true });
  const names = entries.map((each) => each.name + (each.isDirectory() ? '/' : '')).sort();
  const more = names.length > LISTED ? [`… and ${names.length - LISTED} more`] : [];
  return [...names.slice(0, LISTED), ...more].join('\n') || 'It is empty.';
}

const read = (path: string) =>
  withFile(path, (file, { size }) => {
    if (size <= LIMITS.connectedFileBytes) return file.readFile('base64');
    throw badRequest(`It is larger than ${formatBytes(LIMITS.connectedFileBytes)}, the limit.`);
  });

async function write(path: string, content: Buffer): Promise<string> {
  await mkdir(dirname(path), { recursive: true });
  const replaces = existsSync(path) ? (await readWhole(path)).version : null;
  await saveFile(path, content, replaces);
  return `${replaces ? 'Replaced' : 'Wrote'} ${path} (${formatBytes(content.length)})`;
}

/** Serves one request for a connected folder of this machine, which checks it itself. */
export async function lend({ cwd: folder, path: given, act, base64 = '' }: Loan): Promise<Lent> {
  const path = isAbsolute(given) ? await destination(resolve(given)).catch(() => '') : '';
  // The same answer whether or not there is such a file.
  if (!path || !isInside(folder, path) || privateFolders().some((each) => isInside(each, path))) {
    throw forbidden(`${given} is not in a connected folder.`);
  }
  const rules = (await savedRules(folder)).flatMap(({ rule, behavior }) =>
    behavior === 'allow' ? [] : { rule, behavior },
  );
  const lent = { path, rules, home: await realpath(homedir()) };
  if (act === 'look') return lent;

  if (path !== given) throw forbidden(`${given} has moved.`);
  const file = { access: act === 'write' ? 'Edit' : 'Read', folder, ...lent } as const;
  const { behavior, reason } = verdictOn({ tool: '', file }, 'bypassPermissions', rules);
  if (behavior === 'deny') throw forbidden(String(reason));
  if (act === 'list') return { ...lent, text: await list(path) };
  if (act === 'read') return { ...lent, base64: await read(path) };
  return { ...lent, text: await write(path, Buffer.from(base64, 'base64')) };
}
