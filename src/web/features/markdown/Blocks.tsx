import { Square, SquareCheck } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import {
  type Block,
  FLOW_PART_SIZE,
  type List,
  PART_SIZE,
  type Parts,
} from '../../../core/markdown/blocks.ts';
import { cx } from '../../ui/cx.ts';
import { CodeBlock } from './CodeBlock.tsx';
import { Cursor } from './Cursor.tsx';
import { Inline } from './Inline.tsx';
import { Part, PartGroups, type Place } from './Part.tsx';
import { Table } from './Table.tsx';

// Likely heights, in pixels.
const BLOCK_HEIGHT = 90;
const ITEM_HEIGHT = 28;
const PIECE_HEIGHT = 2000;

const HEADINGS = ['h2', 'h2', 'h3', 'h4', 'h5', 'h6'] as const;

function drawEach(blocks: Block[], live: boolean): ReactNode {
  return blocks.map((block, index) => (
    <BlockView key={index} block={block} live={live && index === blocks.length - 1} />
  ));
}

interface RunProps {
  blocks: Block[];
  as: 'div' | 'ul' | 'ol';
  start?: number;
  place: Place;
  isFirst: boolean;
  live: boolean;
}

const Run = memo(function Run({ blocks, isFirst, live, ...part }: RunProps) {
  const isFlow = part.as === 'div';
  const height = blocks.length * (isFlow ? BLOCK_HEIGHT : ITEM_HEIGHT);
  return (
    <Part className={cx(isFlow && 'md-flow', !isFirst && 'md-later')} height={height} {...part}>
      {drawEach(blocks, live)}
    </Part>
  );
});

/** `live` puts the cursor after the last of them. */
export function Blocks({ parts, live }: { parts: Parts<Block>; live: boolean }) {
  if (parts.length === 0) return live && <Cursor />;
  return (
    <PartGroups parts={parts} partHeight={FLOW_PART_SIZE * BLOCK_HEIGHT}>
      {(blocks, place, index) => (
        <Run
          key={index}
          as="div"
          blocks={blocks}
          place={place}
          isFirst={index === 0}
          live={live && place === 'last'}
        />
      )}
    </PartGroups>
  );
}

function ListView({ list: { start, parts }, live }: { list: List; live: boolean }) {
  return (
    <div dir="auto">
      <PartGroups parts={parts} partHeight={PART_SIZE * ITEM_HEIGHT}>
        {(blocks, place, index) => (
          <Run
            key={index}
            as={start === null ? 'ul' : 'ol'}
            start={start === null ? undefined : start + index * PART_SIZE}
            blocks={blocks}
            place={place}
            isFirst={index === 0}
            live={live && place === 'last'}
          />
        )}
      </PartGroups>
    </div>
  );
}

function Paragraph({ text, live }: { text: string; live: boolean }) {
  return (
    <p>
      <Inline text={text} />
      {live && <Cursor />}
    </p>
  );
}

const ParagraphPiece = memo(function ParagraphPiece(props: {
  text: string;
  place: Place;
  live: boolean;
}) {
  return (
    <Part place={props.place} height={PIECE_HEIGHT}>
      <Paragraph text={props.text} live={props.live} />
    </Part>
  );
});

function TaskBox({ checked }: { checked: boolean }) {
  const Icon = checked ? SquareCheck : Square;
  // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- an icon has no tag
  return <Icon role="img" aria-label={checked ? 'Done' : 'To do'} size={15} className="md-box" />;
}

const BlockView = memo(function BlockView({ block, live }: { block: Block; live: boolean }) {
  switch (block.type) {
    case 'paragraph': {
      const pieces = block.parts.flat();
      if (pieces.length === 1) return <Paragraph text={pieces[0] ?? ''} live={live} />;
      return (
        <div>
          <PartGroups parts={pieces} partHeight={PIECE_HEIGHT}>
            {(text, place, index) => (
              <ParagraphPiece
                key={index}
                text={text}
                place={place}
                live={live && place === 'last'}
              />
            )}
          </PartGroups>
        </div>
      );
    }
    case 'heading': {
      const Tag = block.text === '' ? 'p' : (HEADINGS[block.depth - 1] ?? 'h6');
      return (
        <Tag data-depth={block.depth}>
          <Inline text={block.text} />
          {live && <Cursor />}
        </Tag>
      );
    }
    case 'literal':
      return (
        <p className="whitespace-pre-wrap">
          {block.text}
          {live && <Cursor />}
        </p>
      );
    case 'rule':
      return <hr />;
    case 'code':
      return <CodeBlock code={block} live={live} />;
    case 'table':
      return <Table table={block} live={live} />;
    case 'list':
      return <ListView list={block} live={live} />;
    case 'item':
      return (
        <li className={block.checked === undefined ? undefined : 'md-task'}>
          {block.checked !== undefined && <TaskBox checked={block.checked} />}
          <Blocks parts={block.parts} live={live} />
        </li>
      );
    case 'quote':
      return (
        <blockquote dir="auto">
          <Blocks parts={block.parts} live={live} />
        </blockquote>
      );
  }
});
