import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import {
  claudePackage,
  type Part,
  type Piece,
  type Platform,
} from '../../../contract/ssh-setup.ts';
import { readText } from '../../../node/files.ts';
import { builtFile } from '../../../node/paths.ts';
import { manifestOf, ownPackage, platformPackage } from './packages.ts';

const PIECE_BYTES = 256 * 1024;
const SDK = '@anthropic-ai/claude-agent-sdk';
const PTY = '@lydell/node-pty';

/** By name too, for a hub on Windows, where files have no such mode. */
const PROGRAM = /(^|\/)(claude|spawn-helper)$/;

export const sdkVersion = (): string => manifestOf(ownPackage(SDK)).version;

async function piece(path: string, content: Buffer | string, isProgram = false): Promise<Piece> {
  const data = await promisify(gzip)(content, { level: 1 });
  return { path, isProgram, data: data.toString('base64') };
}

async function* piecesOf(folder: string, to: string, isWanted = (_path: string) => true) {
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    const file = join(entry.parentPath, entry.name);
    const path = relative(folder, file).replaceAll(sep, '/');
    if (!entry.isFile() || /\.(map|d\.[cm]?ts)$/.test(path) || !isWanted(path)) continue;
    const { mode, size } = await stat(file);
    const isProgram = (mode & 0o100) !== 0 || PROGRAM.test(path);
    const chunks = size === 0 ? [''] : createReadStream(file, { highWaterMark: PIECE_BYTES });
    for await (const chunk of chunks)
      yield await piece(`${to}/${path}`, chunk as Buffer, isProgram);
  }
}

/** Everything is prebuilt, so the machine needs no compiler, npm or network. */
async function* buildPieces(platform: Platform, build: string): AsyncGenerator<Piece> {
  const inPackages = (name: string) => `node_modules/${name}`;
  const pty = ownPackage(PTY);
  const nativePty = `${PTY}-${platform.name}`;
  yield* piecesOf(await platformPackage(pty, nativePty), inPackages(nativePty));
  yield* piecesOf(pty, inPackages(PTY));
  yield* piecesOf(ownPackage(SDK), inPackages(SDK), (path) =>
    ['sdk.mjs', 'package.json', 'LICENSE.md'].includes(path),
  );
  yield await piece('package.json', '{ "type": "module" }\n');
  yield* piecesOf(builtFile(''), 'dist', (path) => !path.startsWith('web/'));
  if (readText(builtFile('build.txt')) !== build) {
    throw new Error('Ropewalk was upgraded under the running hub. Run `ropewalk restart`.');
  }
}

export async function* piecesFor(part: Part, platform: Platform, build: string) {
  if (part === 'build') yield* buildPieces(platform, build);
  else yield* piecesOf(await platformPackage(ownPackage(SDK), claudePackage(platform)), '.');
}
