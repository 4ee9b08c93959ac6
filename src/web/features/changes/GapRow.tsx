import { ArrowDownFromLine, ArrowUpFromLine, UnfoldVertical } from 'lucide-react';
import type { FileChange } from '../../../contract/changes.ts';
import { LIMITS } from '../../../contract/limits.ts';
import { plural } from '../../../core/format.ts';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { useDiffs } from './diffs.ts';
import type { Gap } from './lines.ts';
import type { Piece } from './pieces.ts';

const STEP = 20;

interface Props {
  file: FileChange;
  piece: Extract<Piece, { kind: 'gap' }>;
}

export function GapRow({ file, piece: { gap, isFirst, isLast } }: Props) {
  const { expand } = useDiffs();
  const show = (part: Gap) => () => attempt(() => expand(file, part));
  const top = (count: number) => ({ from: gap.from, count });
  const bottom = (count: number) => ({ from: gap.from + gap.count - count, count });
  const most = Math.min(gap.count, LIMITS.contextLines);
  const lines = plural(gap.count, 'unchanged line');
  return (
    <div className="flex items-center bg-sunken px-1">
      <Button variant="ghost" size="sm" onClick={show(isFirst ? bottom(most) : top(most))}>
        <UnfoldVertical aria-hidden size={13} />
        <span className="font-normal">
          Show {most < gap.count && `${most} of `}
          {lines}
        </span>
      </Button>
      {gap.count > STEP && !isFirst && (
        <IconButton
          data-repeatable
          label={`Show the next ${STEP} lines`}
          icon={ArrowDownFromLine}
          onClick={show(top(STEP))}
        />
      )}
      {gap.count > STEP && !isLast && (
        <IconButton
          data-repeatable
          label={`Show the ${STEP} lines before`}
          icon={ArrowUpFromLine}
          onClick={show(bottom(STEP))}
        />
      )}
    </div>
  );
}
