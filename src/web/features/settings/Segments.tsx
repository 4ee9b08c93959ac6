import { useId } from 'react';
import { cx } from '../../ui/cx.ts';

interface Props<Value extends string> {
  label: string;
  /** Each value's name. */
  options: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

/** A few choices side by side, of which one is made. */
export function Segments<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  const name = useId();
  return (
    <div role="radiogroup" aria-label={label} className="flex rounded-lg bg-hover p-0.5">
      {(Object.keys(options) as Value[]).map((option) => (
        <label
          key={option}
          className={cx(
            'relative flex-1 rounded-md px-3 py-1 text-center whitespace-nowrap text-muted',
            'has-checked:bg-raised has-checked:text-ink has-checked:shadow-xs touch:py-2.5',
          )}
        >
          <input
            type="radio"
            name={name}
            className="absolute inset-0 size-full cursor-pointer appearance-none rounded-md"
            checked={option === value}
            onChange={() => onChange(option)}
          />
          {options[option]}
        </label>
      ))}
    </div>
  );
}
