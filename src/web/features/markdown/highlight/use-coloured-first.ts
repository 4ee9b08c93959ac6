import { useEffect, useState } from 'react';
import type { MarkdownDocument } from '../../../../core/markdown/stream.ts';
import { Colouring, colouringOf } from './colouring.ts';
import { languageNamed } from './languages.ts';

/** The worker usually needs a few milliseconds. A grammar that is still loading holds nothing up. */
const PATIENCE_MS = 25;

/** Sets the worker on the code that `document` has and `before` had not. Returns what it is at. */
function colourNewCode(
  document: MarkdownDocument,
  before: MarkdownDocument,
  begun: Set<Colouring>,
) {
  const last = document.parts.at(-1)?.at(-1);
  const colourings = document.parts.flatMap((blocks, part) => {
    if (blocks === before.parts[part]) return [];
    return blocks.flatMap((block, index) => {
      const old = before.parts[part]?.[index];
      if (block === old || block.type !== 'code') return [];
      const language = languageNamed(block.language);
      const known = old?.type === 'code' ? colouringOf(old.parts, language) : undefined;
      const colouring = known ?? new Colouring(language);
      if (!known) begun.add(colouring);
      colouring.want(block.parts, block === last);
      return colouring;
    });
  });
  return colourings.filter(({ isBehind }) => isBehind);
}

/**
 * A growing document, each step once its new code has its colours. Drawn at once, the code would
 * flash plain, and be laid out and painted twice.
 */
export function useColouredFirst(document: MarkdownDocument | undefined, live: boolean) {
  const [begun] = useState(() => new Set<Colouring>());
  const [step, setStep] = useState({ document, shown: document, awaited: [] as Colouring[] });
  if (step.document !== document) {
    const awaited =
      live && document && step.document ? colourNewCode(document, step.document, begun) : [];
    setStep({ document, shown: awaited.length > 0 ? step.shown : document, awaited });
  }

  useEffect(() => {
    if (step.awaited.length === 0) return undefined;
    const show = () =>
      setStep((now) => (now === step ? { ...step, shown: step.document, awaited: [] } : now));
    void Promise.all(step.awaited.map((colouring) => colouring.caughtUp())).then(show);
    const timer = setTimeout(show, PATIENCE_MS);
    return () => clearTimeout(timer);
  }, [step]);

  // A block stops its own colouring, but not every block comes to be drawn.
  useEffect(() => () => begun.forEach((colouring) => colouring.stop()), [begun]);

  return live ? step.shown : document;
}
