import { memo } from 'react';
import { type Code, PART_SIZE } from '../../../core/markdown/blocks.ts';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Cursor } from './Cursor.tsx';
import type { ColouredLine } from './highlight/colouring.ts';
import { languageNamed } from './highlight/languages.ts';
import type { Span } from './highlight/protocol.ts';
import { useColours } from './highlight/use-colours.ts';
import { Part, PartGroups, type Place } from './Part.tsx';

const LINE_HEIGHT = 20;

interface LineProps {
  text: string;
  spans: Span[] | undefined;
  live: boolean;
}

const Line = memo(function Line({ text, spans, live }: LineProps) {
  return (
    <span>
      {spans?.map((span, index) =>
        span.role === 'plain' ? (
          span.text
        ) : (
          <span key={index} className={`code-${span.role}`}>
            {span.text}
          </span>
        ),
      ) ?? text.replace(/\n$/, '')}
      {live && <Cursor />}
      {text.endsWith('\n') && '\n'}
    </span>
  );
});

interface LinesProps {
  lines: string[];
  colours: ColouredLine[] | undefined;
  place: Place;
  live: boolean;
}

const Lines = memo(function Lines({ lines, colours, place, live }: LinesProps) {
  return (
    <Part as="span" className="md-lines" place={place} height={lines.length * LINE_HEIGHT}>
      {lines.map((text, index) => (
        <Line
          key={index}
          text={text}
          spans={colours?.[index]?.text === text ? colours[index].spans : undefined}
          live={live && index === lines.length - 1}
        />
      ))}
    </Part>
  );
});

export function CodeBlock({ code, live }: { code: Code; live: boolean }) {
  const { language, parts } = code;
  const colours = useColours(languageNamed(language), parts, live);
  return (
    <div className="md-code">
      <div className="flex items-center justify-between pt-0.5 pr-1 pl-3">
        <span className="truncate text-xs text-muted">{language || 'text'}</span>
        <CopyButton label="Copy code" text={() => parts.flat().join('').replace(/\n$/, '')} />
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls */}
      <pre tabIndex={0}>
        <code>
          <PartGroups as="span" parts={parts} partHeight={PART_SIZE * LINE_HEIGHT}>
            {(lines, place, index) => (
              <Lines
                key={index}
                lines={lines}
                colours={colours[index]}
                place={place}
                live={live && place === 'last'}
              />
            )}
          </PartGroups>
          {live && parts.length === 0 && <Cursor />}
        </code>
      </pre>
    </div>
  );
}
