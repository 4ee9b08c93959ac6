// The only way from a sandbox to the user's files: one request at a time, each checked outside.

import { posix } from 'node:path';
import * as z from 'zod';
import { Lent, type Loan } from '../../../contract/lending.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { cut, formatBytes } from '../../../core/format.ts';
import { splitMachinePath } from '../../../core/machine-path.ts';
import { decodeUtf8 } from '../../../node/utf8.ts';
import { type ToolCall, tool, toolServer } from '../../claude/mcp-server.ts';
import type { CloudSession } from '../sandboxes.ts';
import type { Workplace } from '../work/place.ts';
import { lend } from './lend.ts';
import { permit } from './permit.ts';

export const FOLDER_SERVER = 'folders';

const TEXT_CHARACTERS = 80_000;

const Path = z.string().min(1).max(4096);
const Outer = Path.describe('The full path, beginning with a connected folder');
const Inner = Path.describe('A path in this sandbox');

const ACTS = {
  list_folder: 'list',
  read_file: 'read',
  copy_in: 'read',
  copy_out: 'write',
} as const;

const startsWithFolder = (path: string, folder: string) =>
  path.startsWith(folder) && /^$|^[\\/]/.test(path.slice(folder.length));

export function folderTools(session: CloudSession, { channel, cwd }: Workplace) {
  const { record, services } = session;
  const { sandbox } = record;
  const connected = () =>
    sandbox.folders.length > 0
      ? `The connected folders are: ${sandbox.folders.join(', ')}`
      : 'No folder is connected. The user can connect one on the Sandbox card.';

  function folderOf(given: string) {
    const folder = sandbox.folders.find((each) => startsWithFolder(given, each));
    if (!folder) throw new Error(`${given} is not in a connected folder. ${connected()}`);
    return splitMachinePath(folder);
  }

  async function borrow(host: string | undefined, loan: Loan, signal: AbortSignal): Promise<Lent> {
    if (!host) return lend(loan);
    const call = { sessionId: record.id, name: 'borrow', input: { ...loan, host } };
    const { outcome, text } = await services.hubCalls.ask(call, signal);
    if (outcome !== 'ok') throw new Error(text);
    return Lent.parse(JSON.parse(text));
  }

  async function request(
    name: keyof typeof ACTS,
    input: { path: string },
    call: ToolCall,
    content?: Buffer,
  ): Promise<Lent> {
    const { host, path: folder } = folderOf(input.path);
    const given = splitMachinePath(input.path).path;
    const look = { cwd: folder, path: given, act: 'look' } as const;
    const { path, home, rules } = await borrow(host, look, call.signal);
    const act = ACTS[name];
    const file = { access: act === 'write' ? 'Edit' : 'Read', path, folder, home } as const;
    await permit(session, { tool: `mcp__${FOLDER_SERVER}__${name}`, file }, input, call, rules);
    // The user may have taken hours, and disconnected the folder meanwhile.
    folderOf(input.path);
    const base64 = content?.toString('base64');
    return borrow(host, { cwd: folder, path, act, base64 }, call.signal);
  }

  const bytesOf = ({ base64 = '' }: Lent) => Buffer.from(base64, 'base64');

  return toolServer(FOLDER_SERVER, {
    list_folder: tool(
      "Lists a folder on the user's computer. With no path, names those that the user has connected.",
      z.object({ path: Outer.optional() }),
      async ({ path }, call) =>
        path ? String((await request('list_folder', { path }, call)).text) : connected(),
    ),

    read_file: tool(
      "Reads a text file in a connected folder on the user's computer.",
      z.object({ path: Outer }),
      async (input, call) => {
        const content = bytesOf(await request('read_file', input, call));
        const text = decodeUtf8(content, input.path, 'Use copy_in, and convert the copy.');
        if (text.length <= TEXT_CHARACTERS) return text;
        return `${cut(text, TEXT_CHARACTERS)}\n[Cut here. Use copy_in for the rest.]`;
      },
    ),

    copy_in: tool(
      'Copies a file of any kind from a connected folder into this sandbox.',
      z.object({ path: Outer, to: Inner }),
      async (input, call) => {
        const content = bytesOf(await request('copy_in', input, call));
        const to = posix.resolve(cwd, input.to);
        await channel.call('writeFile', { path: to }, content);
        return `Copied ${formatBytes(content.length)} to ${to}`;
      },
    ),

    copy_out: tool(
      'Copies a file from this sandbox to a connected folder, replacing what is there.',
      z.object({ from: Inner, path: Outer }),
      async (input, call) => {
        const from = { path: posix.resolve(cwd, input.from) };
        // Taken first, so that it is what it was when the user was asked.
        const content = await channel.read('readFile', from, LIMITS.connectedFileBytes);
        return String((await request('copy_out', input, call, content)).text);
      },
    ),
  });
}
