// Schema violations as sentences. A message that starts in lower case is a predicate, such as
// "must be above 0", and gets the field as its subject. Any other is shown as it is.

export interface ValidationIssue {
  message: string;
  path?: readonly (PropertyKey | { key: PropertyKey })[] | undefined;
}

const MAX_DESCRIBED_ISSUES = 5;
const MAX_KEY_CHARACTERS = 80;

/** For the words of field names that mean nothing to a user. */
const WORD_LABELS = new Map([
  ['cwd', 'directory'],
  ['dirs', 'directories'],
  ['max', 'maximum'],
  ['megabytes', 'size in megabytes'],
  ['seconds', 'in seconds'],
  ['url', 'URL'],
  ['usd', 'in dollars'],
]);

/** For the fields whose names are no noun phrase. */
const FIELD_LABELS = new Map([
  ['childrenAtOnce', 'number of child sessions at once'],
  ['keepAwake', 'keep-awake setting'],
  ['remoteControlNewSessions', 'Remote Control setting'],
  ['threadsAtOnce', 'number of threads at once'],
  ['threadsPerDay', 'number of threads per day'],
]);

export const getIssuePath = ({ path = [] }: ValidationIssue): (string | number)[] =>
  path
    .map((part) => (typeof part === 'object' ? part.key : part))
    .map((key) => (typeof key === 'number' ? key : String(key).slice(0, MAX_KEY_CHARACTERS)));

function formatSubject(path: (string | number)[]): string {
  const field = path.findLast((key) => typeof key === 'string') ?? 'input';
  const words = field.split(/(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
  const label =
    FIELD_LABELS.get(field) ?? words.map((word) => WORD_LABELS.get(word) ?? word).join(' ');
  const index = path.at(-1);
  return typeof index === 'number' ? `Item ${index + 1} of the ${label}` : `The ${label}`;
}

const isPredicate = (message: string) => /^[a-z]/.test(message);

/** For a request: fields are named in words. */
export function describeInputIssues(issues: readonly ValidationIssue[]): string {
  const sentences = issues.slice(0, MAX_DESCRIBED_ISSUES).map((issue) => {
    const subject = isPredicate(issue.message) ? `${formatSubject(getIssuePath(issue))} ` : '';
    return `${subject}${issue.message.replace(/\.$/, '')}.`;
  });
  return [...new Set(sentences)].join(' ');
}

/** For a file or a response: fields are named by their keys, as its author wrote them. */
export function describeDataIssues(issues: readonly ValidationIssue[]): string {
  const clauses = issues.slice(0, MAX_DESCRIBED_ISSUES).map((issue) => {
    const field = getIssuePath(issue).join('.') || 'the value';
    return `${field}${isPredicate(issue.message) ? '' : ':'} ${issue.message}`;
  });
  return clauses.join('; ');
}
