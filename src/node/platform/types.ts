export type Program = [command: string, args: string[]];

/** A field is absent where the system does not report it. */
export interface ProcessEntry {
  pid: number;
  parent: number;
  /** The id of its process group. */
  group?: number;
  /** Equal for the processes of one POSIX session. */
  session?: string;
  /** Its start time, in seconds on the clock of `ProcessTable.getTime`. */
  started?: number;
}

export interface ProcessTable {
  /** Running processes, without zombies. */
  list(): Promise<ProcessEntry[]>;
  /** Those of `pids` whose readable environment has an entry that starts with `prefix`. */
  filterByEnvironment(pids: number[], prefix: string): Promise<number[]>;
  /** Whether an orphan can be untraceable, so that a tree's members must be sampled in advance. */
  needsSampling: boolean;
  /** The current time in seconds. */
  getTime(): number;
  /** Times are comparable only if they were taken under the same clock id. */
  getClockId(): string;
  /** The maximum error of `ProcessEntry.started`. */
  toleranceSeconds: number;
}

/** A TCP port that a process listens on, and that loopback reaches. */
export interface Listener {
  pid: number;
  port: number;
  /** Where to connect, best first. Another process can have the same port at another address. */
  hosts: string[];
}

/** A program that prints once it blocks sleep, and exits when its stdin closes. */
export interface SleepInhibitor {
  name: string;
  program: Program;
}

/** What differs between operating systems. */
export interface Platform {
  processTable: ProcessTable;
  /** `pids` must not be empty. */
  listListeners(pids: number[]): Promise<Listener[]>;
  hasProcessGroups: boolean;
  /** Whether a recursive `fs.watch` is native. Otherwise Node.js watches each file separately. */
  hasRecursiveWatch: boolean;
  executableSuffix: string;
  defaultLocale: string;
  /** In order of preference. */
  sleepInhibitors: SleepInhibitor[];
  getDefaultStateDirectory(): string;
  getLinkOpener(url: string): Program;
  getLoginShell(): Program;
  /** Runs a command line. Spawn it with `windowsVerbatimArguments`. */
  getShellProgram(command: string): Program;
  /** Runs a tool that may be a script, such as npm. Spawn it with `windowsVerbatimArguments`. */
  getToolProgram(program: Program): Program;
}
