import { memo, useState } from 'react';
import { cut } from '../../../core/format.ts';
import { cx } from '../../ui/cx.ts';
import type { ColouredLine } from '../markdown/highlight/colouring.ts';
import '../markdown/markdown.css';
import { revealHidden } from '../../../core/hidden-characters.ts';
import { PlainText } from '../tools/PlainText.tsx';
import { countOf } from '../tools/text.ts';
import type { Line } from './lines.ts';
import { bareText } from './review.ts';
import { changedWords, markSpans } from './words.ts';

const SHOWN_CHARACTERS = 2000;
const BADGE =
  'ml-2 indent-0 rounded border border-line-strong px-1 font-sans text-muted select-none';

export const shownText = (text: string, characters = SHOWN_CHARACTERS) =>
  revealHidden(cut(bareText(text), characters)).shown;

/** What differs from its partner without showing. */
function badgesOf(line: Line, partner: Line | undefined): string[] {
  const differs = (pattern: RegExp) =>
    partner && pattern.test(line.text) !== pattern.test(partner.text);
  const lineEnd = line.text.endsWith('\r') ? 'CRLF' : 'LF';
  return [
    differs(/^\uFEFF/) && line.text.startsWith('\uFEFF') && 'BOM',
    differs(/\r$/) && !line.isUnended && !partner?.isUnended && lineEnd,
    line.isUnended && line.sign !== ' ' && 'no line end',
  ].filter((badge) => typeof badge === 'string');
}

function marksOf({ sign }: Line, text: string, partner: Line | undefined) {
  if (!partner) return [];
  const other = shownText(partner.text);
  return (sign === '-' ? changedWords(text, other) : changedWords(other, text))[sign] ?? [];
}

interface Props {
  line: Line;
  partner: Line | undefined;
  colours: ColouredLine | undefined;
}

export const LineText = memo(function LineText({ line, partner, colours }: Props) {
  const [isWhole, setWhole] = useState(false);
  if (isWhole) return <PlainText text={shownText(line.text, line.text.length)} />;

  const text = shownText(line.text);
  const spans = colours?.text === text ? colours.spans : [{ text, role: 'plain' }];
  const mark = line.sign === '+' ? 'bg-ok/20' : 'bg-danger/20';
  const hidden = bareText(line.text).length - SHOWN_CHARACTERS;
  return (
    <>
      {markSpans(spans, marksOf(line, text, partner)).map((span, index) => {
        if (span.role === 'plain' && !span.isMarked) return span.text;
        // On the deeper shade, only the ink has contrast enough.
        return span.isMarked ? (
          <mark key={index} className={cx('text-ink', mark)}>
            {span.text}
          </mark>
        ) : (
          <span key={index} className={`code-${span.role}`}>
            {span.text}
          </span>
        );
      })}
      {hidden > 0 && (
        <button type="button" className={BADGE} onClick={() => setWhole(true)}>
          Show {countOf(hidden)} more characters
        </button>
      )}
      {badgesOf(line, partner).map((badge) => (
        <span key={badge} className={cx(BADGE, 'whitespace-nowrap')}>
          {badge}
        </span>
      ))}
    </>
  );
});
