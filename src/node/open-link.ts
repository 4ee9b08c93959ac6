import { spawn } from 'node:child_process';
import { platform } from './platform/index.ts';
import { removeRelativePathEntries } from './programs.ts';

/** The command that hands a link to whatever the system opens it with. */
export function linkOpener(url: string): [string, string[]] {
  if (process.env.BROWSER && url.startsWith('http')) return [process.env.BROWSER, [url]];
  return platform.getLinkOpener(url);
}

/** Where there is no browser, as over ssh, the printed link is the way in. */
export function openBrowser(url: string): void {
  const env = removeRelativePathEntries(process.env);
  spawn(...linkOpener(url), { env, detached: true, stdio: 'ignore' })
    .on('error', () => {})
    .unref();
}
