import type { Evidence } from '../evidence.ts';
import { blowsOn, type Fate, fatesIn, sentAt } from './fates.ts';

/** A kill may be noticed only after the next message has been handed to the dead process. */
const NOTICING_MS = 5000;

const isAtWork = (state: string) => ['working', 'needs-you', 'background'].includes(state);

/** Those that were accepted, those that the model heard, each child's brief, and its report. */
function owedTokens({ sent, heard, loaded }: Evidence) {
  const children = loaded.map(({ row }) => row).filter(({ parentId }) => parentId);
  const atRest = children.filter(({ state, family }) => !isAtWork(state) && !family);
  const owed = [
    ...sent.filter(({ isAccepted }) => isAccepted).map(({ token }) => token),
    ...Object.keys(heard),
    ...children.map(({ title }) => title),
  ];
  const mail = [
    ...Object.keys(heard).flatMap((token) => (heard[token].hasChild ? `c${token}` : [])),
    ...atRest.map(({ title }) => `r${title}`),
  ];
  // What is for a child waits in the hub while its family has no free slot.
  const mayWait = (token: string) => /^(c|rcc)/.test(token) && atRest.length < children.length;
  return new Set([...owed, ...mail.filter((token) => !mayWait(token))]);
}

function problemOf(evidence: Evidence, { token, outcome, items, session }: Fate) {
  const heard = evidence.heard[token];
  if (heard?.runs > 1) return `ran ${heard.runs} times`;
  if (heard?.isDoubled) return 'is twice in what the model was sent';
  if (outcome === 'queued') return heard && 'is shown as queued, but the model has had it';
  if (outcome === 'running') {
    return !['working', 'needs-you'].includes(session.row.state) && 'has no end, and nothing runs';
  }
  if (outcome === 'interrupted') {
    const since = sentAt(evidence, token) - NOTICING_MS;
    const blows = blowsOn(evidence, session.row.id, since, items.at(-1).at);
    return blows.length === 0 && `was interrupted by no kill or Stop: ${items.at(-1).text}`;
  }
  if (!heard) return 'is shown as answered, but the model never had it';
  const isSteered = evidence.sent.some((each) => each.token === token && each.isSteered);
  const isShown = items.some(({ kind, text }) => kind === 'assistant' && text === heard.answer);
  return !isSteered && !isShown && `is shown as answered, without "${heard.answer}"`;
}

/** Each has run exactly once, or is shown as interrupted or still queued. */
export function* checkMessages(evidence: Evidence) {
  const fates = Map.groupBy(fatesIn(evidence), ({ token }) => token);
  for (const token of owedTokens(evidence)) {
    if (!fates.has(token)) yield [token, 'is shown nowhere'];
  }
  // A child's last answer is to its brief, or to its own child's report.
  const hasAnswered = (child: string) =>
    [child, `rc${child}`].some((token) => evidence.heard[token]?.answer);
  for (const [token, [fate, ...more]] of fates) {
    const problem = more[0] ? `is shown ${more.length + 1} times` : problemOf(evidence, fate);
    if (problem) yield [token, `${problem} (${fate.session.row.id})`];
    const from = fate.items[0]?.from;
    if (from?.outcome === 'done' && !hasAnswered(from.title)) {
      yield [token, 'says "done" of a child that the model never answered'];
    }
  }
}
