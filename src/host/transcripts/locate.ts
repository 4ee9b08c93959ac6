import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { namesIn } from '../../node/files.ts';
import { paths, truePath } from '../../node/paths.ts';

export const claudeConfigDir = (): string =>
  resolve(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'));

/** Ropewalk's and Claude Code's own folders, which hold keys and other conversations. */
export const privateFolders = (): string[] =>
  [paths.home, claudeConfigDir()].filter(existsSync).map(truePath);

export const projectsFolder = (): string => join(claudeConfigDir(), 'projects');

/** Where Claude Code writes the transcripts of a folder, unless its path is very long. */
export const transcriptFolderOf = (cwd: string, projects = projectsFolder()): string =>
  join(projects, cwd.replace(/[^a-zA-Z0-9]/g, '-'));

/** The folder's name is a lossy form of `cwd`, and a hashed one for long paths, so also search. */
export function locateTranscript(claudeId: string, cwd: string, projects: string) {
  const file = `${claudeId}.jsonl`;
  const likely = join(transcriptFolderOf(cwd, projects), file);
  if (existsSync(likely)) return likely;
  return namesIn(projects)
    .map((name) => join(projects, name, file))
    .find(existsSync);
}

/** Where Claude Code keeps a transcript's subagents and long outputs. */
export const sideFolderOf = (transcript: string): string => transcript.replace(/\.jsonl$/, '');
