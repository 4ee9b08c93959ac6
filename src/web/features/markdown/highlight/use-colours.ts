import { useEffect, useState, useSyncExternalStore } from 'react';
import type { Parts } from '../../../../core/markdown/blocks.ts';
import { type ColouredLine, Colouring, colouringOf } from './colouring.ts';
import type { Language } from './languages.ts';

function takeOver(language: Language | undefined, parts: Parts<string>): Colouring {
  const begun = colouringOf(parts, language);
  return begun && !begun.isShown ? begun : new Colouring(language);
}

/** The lines coloured so far. They lag behind `parts`, so compare each line's text. */
export function useColours(
  language: Language | undefined,
  parts: Parts<string>,
  live: boolean,
): Parts<ColouredLine> {
  const [colouring, setColouring] = useState(() => takeOver(language, parts));
  if (colouring.language !== language) setColouring(takeOver(language, parts));
  useEffect(() => colouring.want(parts, live), [colouring, parts, live]);
  return useSyncExternalStore(colouring.show, () => colouring.colours);
}
