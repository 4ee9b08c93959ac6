import { memo } from 'react';
import type { Hunk, Tool } from '../../../contract/items.ts';
import { PlainText } from './PlainText.tsx';
import { cardFor } from './registry.ts';

interface Props {
  name: string;
  input: Tool['input'];
  /** Shown in place of the edit that was asked for. */
  hunks?: Hunk[];
}

/** A string is shown bare unless it could be taken for something else. */
function valueText(value: unknown): string {
  const isBare = typeof value === 'string' && !/^(|true|false|null|[-\d.]+|\s.*|.*\s)$/.test(value);
  return isBare ? value : JSON.stringify(value, null, 2);
}

/** A tool's whole input: as its card draws it, then every field that the card leaves out. */
export const ToolInput = memo(function ToolInput({ name, input, hunks }: Props) {
  const view = cardFor(name).view?.(input, hunks);
  const others = Object.entries(input).filter(([field]) => !view?.fields.includes(field));
  return (
    <div className="flex flex-col gap-1.5 px-3 py-2 font-mono text-xs leading-5">
      {view?.node}
      {others.length > 0 && (
        <dl className="grid grid-cols-[fit-content(40%)_minmax(0,1fr)] gap-x-3">
          {others.map(([field, value]) => (
            <div key={field} className="contents">
              <dt className="wrap-anywhere text-muted">{field}</dt>
              <dd>
                <PlainText text={valueText(value)} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {!view && others.length === 0 && <p className="font-sans text-muted">No input</p>}
    </div>
  );
});
