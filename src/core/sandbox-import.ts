import type { ImportResult } from '../contract/sandboxes.ts';

/** The first sentence of an import's report, without its full stop. `repository` is as it is shown. */
export function formatImportSummary(result: ImportResult, repository: string): string {
  const { branch, source, otherBranches = [], leftOut, isUpToDate } = result;
  const isComplete = otherBranches.length + leftOut.length === 0;
  const subject = isComplete || !source ? 'The work' : `The work on the sandbox's ${source}`;
  return `${subject} is ${isUpToDate ? 'already ' : ''}on the branch ${branch} of ${repository}`;
}
