import { useId, useState } from 'react';
import { LIMITS } from '../../../contract/limits.ts';
import { fieldClass } from '../../ui/field.ts';

const UNITS = [
  { name: 'seconds', seconds: 1 },
  { name: 'minutes', seconds: 60 },
  { name: 'hours', seconds: 3600 },
];

interface DurationProps {
  label: string;
  help: string;
  initial: number;
  onChange: (seconds: number) => void;
}

export function DurationField({ label, help, initial, onChange }: DurationProps) {
  const id = useId();
  const [{ amount, unit }, setDuration] = useState(() => {
    const largest = UNITS.findLast(({ seconds }) => initial % seconds === 0)?.seconds ?? 1;
    return { amount: String(initial / largest), unit: largest };
  });

  function change(next: { amount: string; unit: number }): void {
    setDuration(next);
    onChange(Number(next.amount) * next.unit);
  }

  return (
    <div>
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      <div className="my-1.5 grid max-w-xs grid-cols-2 gap-2">
        <input
          id={id}
          aria-describedby={`${id}-help`}
          type="number"
          required
          min={0}
          max={LIMITS.timeoutSeconds / unit}
          step="any"
          className={fieldClass}
          value={amount}
          onChange={(event) => change({ amount: event.target.value, unit })}
        />
        <select
          aria-label={`${label}, unit`}
          className={fieldClass}
          value={unit}
          onChange={(event) => change({ amount, unit: Number(event.target.value) })}
        >
          {UNITS.map(({ name, seconds }) => (
            <option key={name} value={seconds}>
              {name}
            </option>
          ))}
        </select>
      </div>
      <p id={`${id}-help`} className="text-xs text-muted">
        {help}
      </p>
    </div>
  );
}
