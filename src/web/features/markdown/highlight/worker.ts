import {
  codeToTokensBase,
  createShikiPrimitive,
  type GrammarState,
  getLastGrammarState,
  type ThemedToken,
} from 'shiki/core';
import { createJavaScriptRegexEngine } from 'shiki/engine/javascript';
import { GRAMMARS } from './grammars.ts';
import type { ColourReply, ColourRequest, Span, WorkerRequest } from './protocol.ts';
import { THEME } from './theme.ts';

/** Longer lines are data or minified, and can keep a grammar busy for seconds. */
const LONGEST_LINE = 1000;

const shiki = createShikiPrimitive({
  engine: createJavaScriptRegexEngine({ forgiving: true }),
  themes: [THEME],
});

/** By block, the grammar's state after each line, so that no line is read twice. */
const states = new Map<number, (GrammarState | undefined)[]>();

/** Fewer spans mean fewer elements, so white space joins its neighbour. */
function toSpans(tokens: ThemedToken[]): Span[] {
  const spans: Span[] = [];
  for (const { content, color } of tokens) {
    const role = color || 'plain';
    const last = spans.at(-1);
    if (last && (last.role === role || content.trim() === '')) last.text += content;
    else spans.push({ text: content, role });
  }
  return spans;
}

async function colour({ block, language, from, lines }: ColourRequest): Promise<Span[][]> {
  const after = states.get(block)?.slice(0, from) ?? [];
  states.set(block, after);
  if (!shiki.getLoadedLanguages().includes(language)) await shiki.loadLanguage(GRAMMARS[language]);
  return lines.map((line) => {
    const tokens = codeToTokensBase(shiki, line.replace(/\n$/, ''), {
      lang: language,
      grammarState: after.at(-1),
      tokenizeMaxLineLength: LONGEST_LINE,
      // A grammar compiles on its first lines, and a time limit would leave those half read.
      tokenizeTimeLimit: 0,
    });
    after.push(getLastGrammarState(shiki, tokens));
    return toSpans(tokens[0] ?? []);
  });
}

const reply = (message: ColourReply) => postMessage(message);

addEventListener('message', ({ data }: MessageEvent<WorkerRequest>) => {
  if ('forget' in data) {
    states.delete(data.forget);
    return;
  }
  colour(data).then(
    (lines) => reply({ block: data.block, lines }),
    () => reply({ block: data.block }),
  );
});
