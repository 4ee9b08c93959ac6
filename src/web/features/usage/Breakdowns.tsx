// Totals side by side, as bars and as a table.
import { useState } from 'react';
import { formatTokens } from '../../../core/format.ts';
import { Button } from '../../ui/Button.tsx';
import { countOf } from '../tools/text.ts';
import { costText } from './figures.ts';
import { Meter } from './Meter.tsx';
import type { Group, Measure } from './totals.ts';

const BARS_AT_FIRST = 8;

export interface Entry extends Group {
  name: string;
  colour?: string;
}

/** `entries` has the largest first. */
export function Bars({ entries, measure }: { entries: Entry[]; measure: Measure }) {
  const [showsAll, setShowsAll] = useState(false);
  const largest = entries[0]?.total[measure] || 1;
  return (
    <>
      <ul className="flex flex-col gap-3">
        {(showsAll ? entries : entries.slice(0, BARS_AT_FIRST)).map(
          ({ key, name, colour, total }) => (
            <li key={key}>
              <p className="mb-1.5 flex items-baseline gap-3 whitespace-nowrap tabular-nums">
                <span title={key} className="mr-auto truncate normal-nums">
                  {name}
                </span>
                <span className="text-xs text-muted">{formatTokens(total.tokens)} tokens</span>
                <span className="min-w-14 shrink-0 text-right">{costText(total)}</span>
              </p>
              <Meter share={total[measure] / largest} colour={colour} />
            </li>
          ),
        )}
      </ul>
      {entries.length > BARS_AT_FIRST && (
        <Button
          variant="ghost"
          size="sm"
          className="-ml-2 self-start"
          onClick={() => setShowsAll(!showsAll)}
        >
          {showsAll ? 'Show fewer' : `Show all ${entries.length}`}
        </Button>
      )}
    </>
  );
}

const COLUMNS = [
  ['input', 'Input'],
  ['output', 'Output'],
  ['cacheRead', 'Cache read'],
  ['cacheWrite', 'Cache write'],
  ['tokens', 'All tokens'],
] as const;

export function Table({ subject, entries }: { subject: string; entries: Entry[] }) {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
    <div tabIndex={0} className="overflow-x-auto">
      <table className="w-full text-right whitespace-nowrap tabular-nums">
        <thead>
          <tr className="text-xs text-muted *:pb-1.5 *:font-normal *:not-first:pl-4">
            <th className="w-1/4 text-left">{subject}</th>
            {COLUMNS.map(([part, heading]) => (
              <th key={part}>{heading}</th>
            ))}
            <th>Cost</th>
          </tr>
        </thead>
        <tbody>
          {entries.map(({ key, name, total }) => (
            <tr key={key} className="border-t border-line *:py-1.5 *:not-first:pl-4">
              <th
                scope="row"
                title={key}
                className="max-w-64 truncate text-left font-normal normal-nums"
              >
                {name}
              </th>
              {COLUMNS.map(([part]) => (
                <td key={part}>{countOf(total[part])}</td>
              ))}
              <td>{costText(total)}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
