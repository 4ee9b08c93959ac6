import { SECRETS_REFUSAL } from '../../core/mod-safety/risks.ts';
import { platform } from '../../node/platform/index.ts';
import { ClaudeProcess } from '../claude/claude-process.ts';
import { sessionEnvironment } from '../claude/environment.ts';
import { localSite } from '../claude/site.ts';
import { wrapWithDirenv } from '../folders/direnv.ts';
import { branchOf } from '../folders/repository.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { reachesSecrets } from '../mod-safety/placing.ts';
import { isRemoved } from '../worktrees/locator.ts';
import type { Place } from './place.ts';
import type { SessionRecord } from './record.ts';
import type { Services } from './services.ts';

export function localPlace(services: Services, record: SessionRecord): Place {
  const folders = () => [record.cwd, ...record.extraDirs];
  const isTrusted = () => services.trust.covers(folders());
  const { recorder } = services.snapshots;
  return {
    isInUse: false,
    isBelieved: true,
    assertUsable() {
      services.worktrees.assertPresent(record.cwd);
      resolveFolder(record.cwd);
      services.trust.assert(folders());
    },
    assertTrusted: () => services.trust.assert(folders()),
    isTrusted,
    trustRules: (rules) => services.trust.grantRules(record.cwd, rules),
    startClaude: (launch) =>
      ClaudeProcess.start(localSite(services, record.id), { ...launch, isTrusted }),
    refusalOf: (tool, input) =>
      reachesSecrets(tool, input, record.cwd) ? SECRETS_REFUSAL : undefined,
    spawnShell(command, script) {
      const cwd = resolveFolder(script?.cwd ?? record.cwd);
      const program = script?.program ?? platform.getShellProgram(command);
      const pinnedNames = Object.keys(script?.env ?? {});
      return services.supervisor.spawn(
        ...wrapWithDirenv(program, cwd, services.trust, pinnedNames),
        {
          cwd,
          env: { ...sessionEnvironment(record.id), ...script?.env },
          windowsVerbatimArguments: true,
        },
      );
    },
    toContent: (text, attachments) => services.attachments.toContent(text, attachments),
    locate: (claudeId) => services.surroundings.locate(claudeId, record.cwd),
    noteBranch() {
      // In the path of a removed worktree, the branch would be the main checkout's.
      const worktree = services.worktrees.locator.find(record.cwd);
      if (worktree && isRemoved(worktree)) return;
      record.branch = branchOf(record.cwd);
      services.worktrees.track(record.cwd);
    },
    checkpoint: (wish, onProblem) => void recorder.scheduleCheckpoint(record, wish, onProblem),
    recordWork: (event) => recorder.recordEvent(record, event),
    settled: () => recorder.waitUntilRecorded(record.id),
    tree: async () => services.snapshots.of(record.cwd).take(),
    react() {},
  };
}
