import { useEffect, useState } from 'react';
import {
  appendText,
  documentOf,
  type MarkdownDocument,
  type MarkdownStream,
  startStream,
} from '../../../core/markdown/stream.ts';

/** How much text is read in one task. */
const SLICE = 16_000;

interface Reading {
  text: string;
  stream: MarkdownStream;
  /** As of the last time that the reading had caught up. */
  document?: MarkdownDocument;
}

function readOn(reading: Reading | undefined, text: string): Reading {
  const grew = reading && text.slice(0, reading.text.length) === reading.text;
  const from = grew ? reading : { text: '', stream: startStream(), document: undefined };
  const end = from.text.length + SLICE;
  const stream = appendText(from.stream, text.slice(from.text.length, end));
  const document = end >= text.length ? documentOf(stream) : from.document;
  return { text: text.slice(0, end), stream, document };
}

/** The lexer's many patterns are compiled on first use, which should not be the first answer. */
const SAMPLE =
  '# a\n\n*b* **c** `d` [e](f) ~~g~~\n\n- h\n\n> i\n\n| j |\n| - |\n| k |\n\n```\nl\n```\n';
globalThis.requestIdleCallback?.(() => readOn(undefined, SAMPLE.repeat(2)));

/** Reads only what was added to `text`, and a long text over several tasks. */
export function useDocument(text: string): MarkdownDocument | undefined {
  const [state, setState] = useState(() => ({ asked: text, reading: readOn(undefined, text) }));
  if (state.asked !== text) setState({ asked: text, reading: readOn(state.reading, text) });

  const { asked, reading } = state;
  useEffect(() => {
    if (reading.text.length === asked.length) return undefined;
    const timer = setTimeout(() =>
      setState((now) => ({ ...now, reading: readOn(now.reading, now.asked) })),
    );
    return () => clearTimeout(timer);
  }, [asked, reading]);

  return reading.document;
}
