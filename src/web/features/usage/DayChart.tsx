import { type PointerEvent, useState } from 'react';
import { cx } from '../../ui/cx.ts';
import { dayText, figureText } from './figures.ts';
import type { Series } from './series.ts';
import { axisTicks, type Group, type Measure, totalOf } from './totals.ts';

const DAY_LABELS = 5;
const BAR_SHARE = 0.72;

const AXIS = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });

const percent = (share: number) => `${share * 100}%`;

interface Props {
  days: Group[];
  series: Series[];
  measure: Measure;
}

/** The series that a day has, from the bottom up. */
function stackOf({ rows }: Group, series: Series[]) {
  return series
    .map((each) => ({
      ...each,
      total: totalOf(rows.filter(({ model }) => each.models.includes(model))),
    }))
    .filter(({ total }) => total.tokens > 0);
}

function Swatch({ colour }: { colour: string }) {
  return <span className="size-2 shrink-0 rounded-xs" style={{ background: colour }} />;
}

function Bar({ days, series, measure, index, top }: Props & { index: number; top: number }) {
  const stack = days[index] ? stackOf(days[index], series) : [];
  const shares = stack.map(({ total }) => total[measure] / top);
  return stack.map(({ models, colour }, level) => (
    <rect
      key={models[0]}
      x={percent((index + (1 - BAR_SHARE) / 2) / days.length)}
      y={percent(shares.slice(0, level + 1).reduce((rest, share) => rest - share, 1))}
      width={percent(BAR_SHARE / days.length)}
      height={percent(shares[level] ?? 0)}
      style={{ fill: colour }}
    />
  ));
}

function Readout({ days, series, measure, index }: Props & { index: number }) {
  const day = days[index];
  if (!day) return null;
  const place =
    index < days.length / 2
      ? { left: `min(${percent((index + 1) / days.length)}, 100% - 12.5rem)` }
      : { right: `min(${percent(1 - index / days.length)}, 100% - 12.5rem)` };
  return (
    <div
      style={place}
      className={cx(
        'pointer-events-none absolute top-0 mx-1 flex w-48 flex-col gap-1 px-2.5 py-2',
        'rounded-lg border border-line-strong bg-raised text-xs shadow-float',
      )}
    >
      <p className="flex justify-between gap-2 font-medium">
        {dayText(day.key)} <span>{figureText(day.total, measure)}</span>
      </p>
      {stackOf(day, series).map(({ name, colour, models, total }) => (
        <p key={models[0]} className="flex items-center gap-1.5 text-muted">
          <Swatch colour={colour} />
          <span className="truncate">{name}</span>
          <span className="ml-auto shrink-0">{figureText(total, measure)}</span>
        </p>
      ))}
    </div>
  );
}

/** A bar for each day, stacked by model. The table view has the same figures for the keyboard. */
export function DayChart(props: Props) {
  const { days, series, measure } = props;
  const [pointed, setPointed] = useState<number>();
  const peak = days.reduce((a, b) => (b.total[measure] > a.total[measure] ? b : a));
  const ticks = axisTicks(peak.total[measure]);
  const top = ticks.at(-1) || 1;
  const labelEvery = Math.ceil(days.length / DAY_LABELS);

  function point({ currentTarget, clientX }: PointerEvent): void {
    const { left, width } = currentTarget.getBoundingClientRect();
    setPointed(Math.floor(((clientX - left) / width) * days.length));
  }

  return (
    <>
      <div className="relative mt-2 mr-3 mb-8 ml-10 tabular-nums">
        <svg
          // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- it is drawn here
          role="img"
          aria-label={`Daily ${measure}. Most on ${dayText(peak.key)}: ${figureText(peak.total, measure)}`}
          className="block h-48 w-full overflow-visible fill-muted text-[0.6875rem] md:h-56"
          onPointerDown={point}
          onPointerMove={point}
          // A finger leaves as it lifts, which is when the figures can be read.
          onPointerLeave={({ pointerType }) => pointerType === 'mouse' && setPointed(undefined)}
        >
          {pointed !== undefined && days[pointed] && (
            <rect
              x={percent(pointed / days.length)}
              width={percent(1 / days.length)}
              height="100%"
              className="fill-hover"
            />
          )}
          {ticks.map((tick) => (
            <svg key={tick} y={percent(1 - tick / top)} overflow="visible">
              <line x2="100%" shapeRendering="crispEdges" className="stroke-line" />
              <text x={-8} dy="0.35em" textAnchor="end">
                {`${measure === 'cost' ? '$' : ''}${AXIS.format(tick)}`}
              </text>
            </svg>
          ))}
          {days.map(({ key }, index) => (
            <g key={key}>
              <Bar {...props} index={index} top={top} />
              {(days.length - 1 - index) % labelEvery === 0 && (
                <text x={percent((index + 0.5) / days.length)} y="100%" dy={18} textAnchor="middle">
                  {dayText(key)}
                </text>
              )}
            </g>
          ))}
        </svg>
        {pointed !== undefined && <Readout {...props} index={pointed} />}
      </div>
      <ul aria-label="Colours" className="flex flex-wrap gap-x-4 gap-y-1 text-xs text-muted">
        {series.map(({ name, colour, models }) => (
          <li key={models[0]} className="flex min-w-0 items-center gap-1.5">
            <Swatch colour={colour} />
            <span className="truncate">{name}</span>
          </li>
        ))}
      </ul>
    </>
  );
}
