/** Every stated limit. Free of imports, so that the page can use it without the schemas. */
export const LIMITS = {
  /** Other machines that one hub follows. */
  hosts: 1000,
  /** That another machine may list. */
  hostSessions: 100_000,
  /** Of those sessions' rows together, as JSON. */
  hostRowCharacters: 256_000_000,
  /** Of one host's streams, that nobody has read yet. Past it, the one furthest behind is cut. */
  unreadCharacters: 32_000_000,
  /** Of the calls from one host's sessions that the hub works on at once. The rest wait. */
  agentCallCharacters: 256_000_000,
  /** That one session waits for at once. */
  openAgentCalls: 100,
  /** On a page of search results, unless the caller chooses. */
  searchHits: 50,
  messageCharacters: 4_000_000,
  queuedMessages: 200,
  /** Above the one-minute interval to which browsers throttle a hidden tab's timers. */
  editLeaseSeconds: 90,
  attachmentsPerMessage: 20,
  /** SQLite's limit for a serialized database, rounded down. */
  backupDatabaseBytes: 2_000_000_000,
  passphraseBytes: 1024,
  attachmentBytes: 30 * 1024 * 1024,
  titleCharacters: 300,
  /** Of an id, a path, or a name that refers to something. */
  handleCharacters: 4096,
  /** That one call names. */
  sessionIds: 1_000_000,
  /** Of an answer to a form or to questions; and as many choices in one. */
  answerFields: 1000,
  extraFolders: 50,
  sectionNameCharacters: 80,
  panes: 12,
  /** Installed on one machine. */
  mods: 100,
  modFiles: 500,
  modBytes: 4 * 1024 * 1024,
  modFetchSeconds: 120,
  savedLayouts: 100,
  layoutNameCharacters: 80,
  layoutCharacters: 1_000_000,
  briefCharacters: 100_000,
  savedBriefs: 500,
  briefNameCharacters: 80,
  queryCharacters: 1000,
  findHits: 1000,
  timeoutSeconds: 365 * 24 * 3600,
  /** Of a goal's condition, which is Claude Code's limit, and of its check command. */
  goalCharacters: 4000,
  goalCostUsd: 1_000_000,
  goalTurns: 100_000,
  /** A round keeps the end of its check's output. The conversation has the rest. */
  goalCheckCharacters: 2000,
  goalRoundsShown: 100,
  trashDays: 30,
  /** A screen that is not touched for this long is not being looked at. */
  lookingSeconds: 60,
  /** The latest are kept. */
  notifications: 200,
  /** What ended earlier, while the hub was down, is not told. */
  notificationDays: 7,
  pushHours: 24,
  pushSubscriptions: 20,
  pushEndpointCharacters: 2048,
  pairingSeconds: 300,
  connectedFolders: 200,
  /** For one machine that is away. */
  waitingMessages: 200,
  waitingMegabytes: 1024,
  /** An upload that no message refers to is deleted after this long. */
  unsentFileDays: 7,
  /** Longer tool output is cut in the item and fetched on request. */
  outputPreviewCharacters: 4000,
  /** Linux limits one argument to 131,072 bytes. */
  shellCommandBytes: 130_000,
  shellOutputCharacters: 1_000_000,
  /** A folder past any of these four gets no snapshots. */
  snapshotFiles: 200_000,
  snapshotFolderBytes: 1024 * 1024 * 1024,
  snapshotListingSeconds: 10,
  snapshotSeconds: 120,
  /** A larger file is left out of snapshots. */
  snapshotFileBytes: 50 * 1024 * 1024,
  /** What a rewind replaced is kept at least this long. */
  undoDays: 30,
  changedFiles: 10_000,
  /** A larger file is listed as changed, with no diff. */
  diffedFileBytes: 8_000_000,
  contextLines: 2000,
  patchBytes: 20_000_000,
  commitCharacters: 65_000,
  /** In a merge plan. The rest are counted. */
  listedCommits: 200,
  /** For one view of a session's changes, on Linux. A larger tree is polled as well. */
  watchedDirectories: 2000,
  workspacePollSeconds: 15,
  /** For a commit with its hooks, and for a push. */
  gitSeconds: 600,
  ghSeconds: 60,
  terminalsPerSession: 12,
  terminalScrollbackLines: 5000,
  terminalCells: 1000,
  terminalInputCharacters: 1_000_000,
  devServersPerFolder: 100,
  launchFileBytes: 256 * 1024,
  devLogCharacters: 200_000,
  openPreviews: 64,
  /** A larger file can be downloaded, and some kinds previewed, but not edited. */
  editBytes: 5_000_000,
  previewBytes: 50_000_000,
  downloadBytes: 2_000_000_000,
  folderEntries: 100_000,
  watchedPaths: 100,
  outputs: 5000,
  schedules: 100,
  scheduleNameCharacters: 80,
  schedulePromptCharacters: 100_000,
  cronCharacters: 300,
  /** Kept in a task's history. */
  scheduleRuns: 200,
  catchUpDays: 7,
  triggerBytes: 5_000_000,
  triggerCharacters: 64_000,
  /** Triggers start a task at most `triggeredRuns` times in `triggerMinutes`. The rest wait. */
  triggeredRuns: 10,
  triggerMinutes: 10,
  waitingTriggers: 50,
  rememberedTriggers: 5000,
  webhookFilters: 100,
  projects: 200,
  projectNameCharacters: 80,
  instructionCharacters: 16_000,
  /** The most that a project's settings can allow. */
  threadsAtOnce: 50,
  threadsPerDay: 10_000,
  /** Of a project's memory, which every thread starts with. */
  memoryCharacters: 20_000,
  memoryEntries: 200,
  memoryEntryCharacters: 4000,
  memoryVersions: 500,
  /** Of one project's Library. */
  libraryFiles: 20_000,
  libraryBytes: 20_000_000_000,
  libraryFileBytes: 500_000_000,
  libraryPathCharacters: 1000,
  libraryPage: 1000,
  /** What one turn of a thread adds. */
  libraryFilesPerTurn: 200,
  libraryBytesPerTurn: 1_000_000_000,
  /** What Claude reads of a file in one call. */
  libraryReadBytes: 30_000,
  sandboxSites: 200,
  /** Open at once through one sandbox's filter; and as many requests. */
  sandboxConnections: 512,
  /** Different sites whose refusal one sandbox reports. */
  sandboxRefusals: 100,
  modelRequestBytes: 32 * 1024 * 1024,
  /** Of the transcripts and long outputs that are copied out of one sandbox. */
  mirroredFiles: 20_000,
  mirroredBytes: 4 * 1024 * 1024 * 1024,
  /** Of one message from Claude Code in a sandbox, and of one line or side file of its transcript. */
  sandboxLineBytes: 128 * 1024 * 1024,
  /** Of a cloud session's conversation in its host's journal and memory. */
  sandboxJournalBytes: 128 * 1024 * 1024,
  /** A sandbox that takes longer to save its work is left as it is, for another try. */
  sandboxSaveSeconds: 900,
  sandboxShutdownSeconds: 60,
  sandboxUploads: 2000,
  /** Branches that one import of a sandbox's work makes. */
  importedBranches: 100,
  /** Files and directories in a download of a sandbox's work. */
  downloadEntries: 1_000_000,
  /** Of a folder that is copied into a sandbox, without its history. */
  sandboxFiles: 200_000,
  sandboxCopyBytes: 4_000_000_000,
  /** Of what comes out, compressed: a save, a download or a branch. */
  sandboxBytes: 10_000_000_000,
  /** Of a file that is copied between a sandbox and a connected folder. */
  connectedFileBytes: 30_000_000,
  /** Of a brief, or a message from one session to another. */
  agentMessageCharacters: 100_000,
  /** Messages between sessions that follow on each other with no word from a person. */
  peerHops: 12,
  /** The same between a session and those that it started, briefs and reports included. */
  familyHops: 200,
  /** From one session to one other, with no word from a person. */
  peerMessages: 6,
  familyMessages: 100,
  /** A session's tool waits this long for its hub. */
  hubPatienceSeconds: 120,
  listedSessions: 20,
  mostListedSessions: 200,
  /** Of what `read_session` gives at once. */
  readCharacters: 12_000,
  /** Of what a child reports to its parent. */
  reportCharacters: 8000,
  /** Briefs and messages that wait in one family. */
  queuedInFamily: 1000,
  childDepth: 5,
  setupCharacters: 20_000,
  /** Of one drawing by a mod. */
  modNodes: 20_000,
  modDepth: 40,
  modCharacters: 4_000_000,
  modDrawSeconds: 4,
  /** Of a drawing's elements, those that its mod can scroll to. */
  modKeys: 500,
  modInputCharacters: 16_384,
  /** Log lines, and as many notifications, from one mod in ten seconds. */
  modLines: 30,
  /** Different texts that mods hide in one session. */
  hiddenTexts: 10_000,
  /** A message waits this long for the mods that may hide parts of it. */
  screeningSeconds: 15,
  /** Of what was said before a mod came. */
  screenedItems: 5000,
  screenedOutputBytes: 4 * 1024 * 1024,
  modDeedsPerMinute: 200,
  /** Of one kind, by one mod, in one process. */
  modTroublesTold: 5,
  /** Room for the largest attachment in base64. */
  requestBytes: 48 * 1024 * 1024,
} as const;

/** Why a file cannot be attached, if it cannot. */
export function attachmentProblem(name: string, bytes: number): string | undefined {
  if (bytes <= LIMITS.attachmentBytes) return undefined;
  return `${name} is larger than ${LIMITS.attachmentBytes / 2 ** 20} MB, the limit for an attachment.`;
}
