import type { Check, PullRequest } from '../../contract/changes.ts';
import { LIMITS } from '../../contract/limits.ts';
import { badRequest } from '../../node/errors.ts';
import { errorCode } from '../../node/files.ts';
import { currentBranch } from '../git/head.ts';
import type { Outcome, RunProgram } from './programs.ts';
import { push, pushable } from './push.ts';
import type { Repository } from './repository.ts';

/** A check run has the first of each pair of fields, and a commit status the second. */
interface GitHubCheck {
  name?: string;
  context?: string;
  conclusion?: string;
  state?: string;
  detailsUrl?: string;
  targetUrl?: string;
}

interface GitHubPullRequest extends Pick<PullRequest, 'number' | 'title' | 'url'> {
  state: 'OPEN' | 'MERGED' | 'CLOSED';
  isDraft: boolean;
  headRefName: string;
  statusCheckRollup: GitHubCheck[] | null;
}

const FIELDS = 'number,title,url,state,isDraft,headRefName,statusCheckRollup';
const STATES = { OPEN: 'open', MERGED: 'merged', CLOSED: 'closed' } as const;
/** Any other outcome is a failure. */
const CHECK_STATES: Record<string, Check['state']> = {
  '': 'running',
  PENDING: 'running',
  EXPECTED: 'running',
  SUCCESS: 'passed',
  NEUTRAL: 'skipped',
  SKIPPED: 'skipped',
};
const EXIT_LOGGED_OUT = 4;

function toCheck(check: GitHubCheck): Check {
  const url = check.detailsUrl ?? check.targetUrl ?? '';
  return {
    name: check.name ?? check.context ?? '',
    state: CHECK_STATES[check.conclusion ?? check.state ?? ''] ?? 'failed',
    url: /^https?:\/\//.test(url) && URL.canParse(url) ? url : null,
  };
}

function refusal({ code, said }: Outcome): Error {
  if (code === EXIT_LOGGED_OUT || said.includes('HTTP 401')) {
    return badRequest('gh is not logged in to GitHub. Run `gh auth login` in a terminal.');
  }
  return badRequest(`gh failed.\n${said}`);
}

function gh(run: RunProgram, { top }: Repository, args: string[], input?: string) {
  return run('gh', args, { cwd: top, input, seconds: LIMITS.ghSeconds }).catch((error: unknown) => {
    if (errorCode(error) !== 'ENOENT') throw error;
    throw badRequest("Pull requests need GitHub's gh. Install it from https://cli.github.com.");
  });
}

export async function findPullRequest(
  run: RunProgram,
  repository: Repository,
): Promise<PullRequest | null> {
  const outcome = await gh(run, repository, ['pr', 'view', '--json', FIELDS]);
  if (outcome.code !== 0) {
    if (outcome.said.includes('no pull requests found')) return null;
    throw refusal(outcome);
  }
  const found = JSON.parse(outcome.stdout) as GitHubPullRequest;
  // gh goes by the upstream, which for a new branch may be the one that it was started from.
  if (found.headRefName !== (await currentBranch(repository.top))) return null;
  const { number, title, url, state, isDraft, statusCheckRollup } = found;
  return {
    number,
    title,
    url,
    state: isDraft && state === 'OPEN' ? 'draft' : STATES[state],
    checks: (statusCheckRollup ?? []).map(toCheck),
  };
}

export async function openPullRequest(
  run: RunProgram,
  repository: Repository,
  wanted: { branch?: string; title: string; body: string; draft: boolean },
): Promise<PullRequest> {
  const state = await pushable(repository, wanted.branch);
  if (state.isDefault) {
    throw badRequest(`A pull request needs a branch other than ${state.branch}.`);
  }
  // Before the push, so that nothing is published if gh cannot go on.
  const earlier = await findPullRequest(run, repository);
  if (earlier?.state === 'open' || earlier?.state === 'draft') {
    throw badRequest(`${state.branch} already has a pull request: ${earlier.url}`);
  }
  await push(run, repository, state);
  const args = [
    'pr',
    'create',
    `--title=${wanted.title}`,
    '--body-file=-',
    `--draft=${wanted.draft}`,
  ];
  const outcome = await gh(run, repository, args, wanted.body);
  if (outcome.code !== 0) throw refusal(outcome);
  const opened = await findPullRequest(run, repository);
  if (!opened) throw badRequest(`gh opened a pull request, but cannot find it.\n${outcome.said}`);
  return opened;
}
