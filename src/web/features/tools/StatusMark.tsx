import { Ban, Check, CircleDot, Diamond, X } from 'lucide-react';
import type { Tool } from '../../../contract/items.ts';
import { cx } from '../../ui/cx.ts';

const MARKS = {
  running: { word: 'Running', Icon: CircleDot, colour: 'text-working motion-safe:animate-pulse' },
  waiting: { word: 'Waiting', Icon: Diamond, colour: 'fill-current text-attention' },
  ok: { word: 'Done', Icon: Check, colour: 'text-ok' },
  failed: { word: 'Failed', Icon: X, colour: 'text-danger' },
  denied: { word: 'Denied', Icon: Ban, colour: 'text-danger' },
};

/** A step's status by shape, colour and word. */
export function StatusMark({ status }: { status: Tool['status'] }) {
  const { word, Icon, colour } = MARKS[status];
  return (
    // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- an icon has no tag
    <span role="img" aria-label={word} title={word} className={cx('shrink-0', colour)}>
      <Icon aria-hidden size={14} strokeWidth={2.25} />
    </span>
  );
}
