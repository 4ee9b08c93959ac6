import { memo } from 'react';
import { Blocks } from './Blocks.tsx';
import { useColouredFirst } from './highlight/use-coloured-first.ts';
import { LinksContext } from './Inline.tsx';
import { useDocument } from './use-document.ts';
import './markdown.css';

// A typeface that arrives with the first code lays the whole page out again before it is painted.
document.fonts.load('1em "JetBrains Mono Variable"').catch(() => {});

interface Props {
  text: string;
  /** Still growing: shows a cursor at the end. */
  live?: boolean;
}

export const Markdown = memo(function Markdown({ text, live = false }: Props) {
  const document = useColouredFirst(useDocument(text), live);
  if (!document) return <div aria-busy style={{ height: text.length / 2 }} />;
  return (
    <div className="markdown" aria-busy={live || undefined}>
      <LinksContext value={document.links}>
        <Blocks parts={document.parts} live={live} />
      </LinksContext>
    </div>
  );
});
