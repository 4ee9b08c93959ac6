// The Claude desktop app's two stores of conversations. Neither is documented.
import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { textOr } from '../../core/format.ts';
import { namesIn, readJson } from '../../node/files.ts';
import { isFolder } from '../folders/browse.ts';

export interface DesktopEntry {
  claudeId: string;
  title: string | undefined;
  cwd: string | undefined;
  branch: string | undefined;
  archived: boolean;
  lastActivityAt: number;
  /** The app says that it is not a cloud conversation. */
  isLocal: boolean;
  /** It runs over ssh. */
  remote: boolean;
  /** For the Code tab: the app's own id, which its link takes. */
  linkId: string | undefined;
  /** For a local agent: the Claude Code folder that it has to itself. */
  configDir: string | undefined;
}

interface IndexFile {
  sessionId?: unknown;
  cliSessionId?: unknown;
  title?: unknown;
  cwd?: unknown;
  branch?: unknown;
  isArchived?: unknown;
  lastActivityAt?: string | number;
  resolvedFolderKinds?: ({ display?: unknown; kind?: unknown } | null)[];
  sshConfig?: unknown;
  sshRemoteTranscriptPath?: unknown;
}

const CODE_TAB = 'claude-code-sessions';
const LOCAL_AGENT = 'local-agent-mode-sessions';
const LINK_ID = /^local_[A-Za-z0-9-]{1,64}$/;

export function desktopFolder(): string {
  const { env, platform } = process;
  if (env.ROPEWALK_DESKTOP_DIR) return env.ROPEWALK_DESKTOP_DIR;
  if (platform === 'darwin') return join(homedir(), 'Library/Application Support/Claude');
  if (platform === 'win32')
    return join(env.APPDATA || join(homedir(), 'AppData/Roaming'), 'Claude');
  return join(env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'Claude');
}

function toEntry(store: string, path: string, file: IndexFile): DesktopEntry | undefined {
  const claudeId = textOr(file.cliSessionId);
  if (!claudeId || !/^[\w-]+$/.test(claudeId)) return undefined;
  const folders = Array.isArray(file.resolvedFolderKinds) ? file.resolvedFolderKinds : [];
  const localFolder = folders.find((folder) => folder?.kind === 'local');
  const remote = Boolean(file.sshConfig || file.sshRemoteTranscriptPath);
  const inCodeTab = store === CODE_TAB;
  const linkId = textOr(file.sessionId);
  return {
    claudeId,
    title: textOr(file.title),
    cwd: textOr(inCodeTab ? file.cwd : localFolder?.display),
    branch: textOr(file.branch),
    archived: file.isArchived === true,
    lastActivityAt: new Date(file.lastActivityAt ?? 0).getTime() || 0,
    isLocal: inCodeTab || localFolder !== undefined,
    remote,
    linkId: inCodeTab && !remote && LINK_ID.test(linkId ?? '') ? linkId : undefined,
    configDir: inCodeTab ? undefined : join(path.replace(/\.json$/, ''), '.claude'),
  };
}

const isBetter = (a: DesktopEntry, b: DesktopEntry) =>
  a.archived === b.archived ? a.lastActivityAt > b.lastActivityAt : b.archived;

/** Reads the stores' index files, each again only when it has changed. */
export class DesktopStores {
  #read = new Map<string, { modifiedAt: number; entry: DesktopEntry | undefined }>();

  /** `folders` are those to watch for changes. */
  read(): { entries: Map<string, DesktopEntry>; folders: string[] } {
    const entries = new Map<string, DesktopEntry>();
    const folders: string[] = [];
    const before = this.#read;
    this.#read = new Map();
    const inside = (folder: string) => namesIn(folder).map((name) => join(folder, name));

    for (const store of [CODE_TAB, LOCAL_AGENT]) {
      const root = join(desktopFolder(), store);
      const accounts = inside(root).filter(isFolder);
      const organisations = accounts.flatMap(inside).filter(isFolder);
      folders.push(root, ...accounts, ...organisations);
      for (const path of organisations
        .flatMap(inside)
        .filter((each) => /local_[^\\/]+\.json$/.test(each))) {
        const modifiedAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
        const old = before.get(path);
        const file = old?.modifiedAt === modifiedAt ? undefined : readJson<IndexFile>(path);
        const entry = file ? toEntry(store, path, file) : old?.entry;
        this.#read.set(path, { modifiedAt: file ? modifiedAt : (old?.modifiedAt ?? 0), entry });

        // Deleting a local agent's conversation takes its folder.
        if (!entry || (entry.configDir && !existsSync(join(entry.configDir, '..')))) continue;
        const rival = entries.get(entry.claudeId);
        if (!rival || isBetter(entry, rival)) entries.set(entry.claudeId, entry);
      }
    }
    return { entries, folders };
  }
}
