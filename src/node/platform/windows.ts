import { homedir } from 'node:os';
import { win32 } from 'node:path';
import { parseNetstat } from './listeners.ts';
import { parseRows, readOutput } from './output.ts';
import type { Platform, Program } from './types.ts';
import { wallClock } from './wall-clock.ts';

const LIST_PROCESSES_SCRIPT = `
Get-CimInstance Win32_Process | Where-Object CreationDate | ForEach-Object {
  '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, ([DateTimeOffset]$_.CreationDate).ToUnixTimeMilliseconds()
}`;

/** ES_CONTINUOUS | ES_SYSTEM_REQUIRED, which lasts as long as the thread that set it. */
const INHIBIT_SLEEP_SCRIPT = `
$ErrorActionPreference = 'Stop'
$source = '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'
$power = Add-Type -MemberDefinition $source -Name Power -Namespace Ropewalk -PassThru
if ($power::SetThreadExecutionState([uint32]2147483649) -eq 0) { throw 'Windows refused.' }
[Console]::Out.WriteLine('held')
[void][Console]::In.ReadToEnd()
`;

/** Absolute, because Windows can resolve a bare name in the working directory. */
const getSystemPath = (name: string) =>
  win32.join(process.env.SystemRoot || 'C:\\Windows', 'System32', name);

const POWERSHELL = getSystemPath('WindowsPowerShell\\v1.0\\powershell.exe');

function getScriptProgram(script: string): Program {
  const options = ['-NoProfile', '-NonInteractive', '-InputFormat', 'None', '-EncodedCommand'];
  return [POWERSHELL, [...options, Buffer.from(script, 'utf16le').toString('base64')]];
}

const getShellProgram = (command: string): Program => [
  process.env.ComSpec || getSystemPath('cmd.exe'),
  ['/d', '/s', '/c', `"${command}"`],
];

const quoteArgument = (word: string) =>
  /^[\w:./\\=-]+$/.test(word) ? word : `"${word.replaceAll('"', '""')}"`;

export const windows: Platform = {
  processTable: {
    ...wallClock,
    list: async () =>
      parseRows(await readOutput(getScriptProgram(LIST_PROCESSES_SCRIPT))).map(
        ([pid, parent, startedMs]) => ({
          pid: Number(pid),
          parent: Number(parent),
          started: Number(startedMs) / 1000,
        }),
      ),
    filterByEnvironment: async () => [],
    // An orphan keeps the pid of its exited parent.
    needsSampling: false,
    // Small, because Windows reuses a pid quickly.
    toleranceSeconds: 0.1,
  },
  async listListeners(pids) {
    const listeners = parseNetstat(await readOutput([getSystemPath('netstat.exe'), ['-ano']]));
    return listeners.filter(({ pid }) => pids.includes(pid));
  },
  hasProcessGroups: false,
  hasRecursiveWatch: true,
  executableSuffix: '.exe',
  defaultLocale: 'C.UTF-8',
  sleepInhibitors: [
    { name: 'SetThreadExecutionState', program: getScriptProgram(INHIBIT_SLEEP_SCRIPT) },
  ],
  getDefaultStateDirectory: () =>
    win32.join(process.env.LOCALAPPDATA || win32.join(homedir(), 'AppData/Local'), 'Ropewalk'),
  getLinkOpener: (url) => [getSystemPath('rundll32.exe'), ['url.dll,FileProtocolHandler', url]],
  getLoginShell: () => [POWERSHELL, ['-NoLogo']],
  getShellProgram,
  // npm and most other tools are batch files, which only cmd runs.
  getToolProgram: (program) => getShellProgram(program.flat().map(quoteArgument).join(' ')),
};
