import { type CSSProperties, memo, type ReactNode } from 'react';
import { PART_SIZE, type Table as TableBlock } from '../../../core/markdown/blocks.ts';
import { cx } from '../../ui/cx.ts';
import { Cursor } from './Cursor.tsx';
import { Inline } from './Inline.tsx';
import { Part, PartGroups, type Place } from './Part.tsx';

const ROW_HEIGHT = 33;

/** A browser fits columns by measuring every row, so a longer table takes them from its start. */
const MOST_FITTED_PARTS = 3;

function fixedColumns({ header, parts }: TableBlock): CSSProperties {
  const sample = [header, ...(parts[0] ?? [])];
  const widths = header.map((_, column) => {
    const longest = Math.max(...sample.map((row) => row[column]?.length ?? 0));
    return Math.min(Math.max(longest, 6), 48) + 4;
  });
  return {
    '--columns': widths.map((width) => `minmax(0, ${width}fr)`).join(' '),
    '--least-width': `${widths.reduce((sum, width) => sum + Math.min(width, 16), 0)}ch`,
  } as CSSProperties;
}

interface RowProps {
  cells: string[];
  /** Joined by commas, which keeps a row from being drawn again for an equal array. */
  align: string;
  as?: 'th' | 'td';
  live?: boolean;
}

const Row = memo(function Row({ cells, align, as: Cell = 'td', live }: RowProps) {
  const sides = align.split(',');
  const lastFilled = live ? cells.findLastIndex(Boolean) : -1;
  return (
    <tr>
      {cells.map((cell, column) => {
        // A heading must say something.
        const Tag = cell === '' ? 'td' : Cell;
        return (
          <Tag key={column} data-align={sides[column] || undefined}>
            <Inline text={cell} />
            {column === lastFilled && <Cursor />}
          </Tag>
        );
      })}
    </tr>
  );
});

interface RowsProps {
  rows: string[][];
  align: string;
  place: Place;
  live: boolean;
}

const Rows = memo(function Rows({ rows, align, place, live }: RowsProps) {
  return (
    <Part as="tbody" place={place} height={PART_SIZE * ROW_HEIGHT}>
      {rows.map((cells, index) => (
        <Row key={index} cells={cells} align={align} live={live && index === rows.length - 1} />
      ))}
    </Part>
  );
});

export function Table({ table, live }: { table: TableBlock; live: boolean }) {
  const { header, parts } = table;
  const align = table.align.join();
  const isLong = parts.length > MOST_FITTED_PARTS;
  const withHeader = (rows: ReactNode) => (
    <table>
      <thead>
        <Row as="th" cells={header} align={align} live={live && parts.length === 0} />
      </thead>
      {rows}
    </table>
  );
  return (
    <div
      className={cx('md-table', isLong && 'md-long')}
      dir="auto"
      style={isLong ? fixedColumns(table) : undefined}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
      tabIndex={0}
    >
      <PartGroups as="table" parts={parts} partHeight={PART_SIZE * ROW_HEIGHT} first={withHeader}>
        {(rows, place, index) => (
          <Rows
            key={index}
            rows={rows}
            align={align}
            place={place}
            live={live && place === 'last'}
          />
        )}
      </PartGroups>
    </div>
  );
}
