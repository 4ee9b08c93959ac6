import { memo } from 'react';
import { cx } from '../../ui/cx.ts';
import { inPieces } from './text.ts';

const PIECE_CHARACTERS = 12_000;
const OFF_SCREEN = { contentVisibility: 'auto', containIntrinsicHeight: 'auto 3000px' } as const;

/** Text as it is, of any length: beyond its start, only what is on screen is laid out. */
export const PlainText = memo(function PlainText(props: { text: string; className?: string }) {
  return (
    <div className={cx('wrap-anywhere whitespace-pre-wrap', props.className)}>
      {inPieces(props.text, PIECE_CHARACTERS).map((piece, index) => (
        <div key={index} style={index === 0 ? undefined : OFF_SCREEN}>
          {piece}
        </div>
      ))}
    </div>
  );
});
