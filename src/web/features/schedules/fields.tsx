import type { ComponentProps, ReactNode } from 'react';
import { useId } from 'react';
import { cx } from '../../ui/cx.ts';
import { fieldClass } from '../../ui/field.ts';

/** Inputs and selects side by side must be of one height. */
const CONTROL = cx(fieldClass, 'h-8.5 text-ellipsis touch:h-11');

export function Field({ label, control }: { label: string; control: (id: string) => ReactNode }) {
  const id = useId();
  return (
    <div className="flex min-w-0 grow basis-36 flex-col gap-1 max-sm:basis-44">
      <label htmlFor={id} className="text-xs font-medium">
        {label}
      </label>
      {control(id)}
    </div>
  );
}

interface InputProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  label: string;
  onChange: (value: string) => void;
  /** Offered while typing: each value's name. */
  suggestions?: Record<string, string>;
}

export function InputField({ label, onChange, suggestions, className, ...input }: InputProps) {
  const control = (id: string) => (
    <>
      <input
        id={id}
        list={suggestions && `${id}-list`}
        autoComplete="off"
        spellCheck={false}
        className={cx(CONTROL, className)}
        onChange={({ target }) => onChange(target.value)}
        {...input}
      />
      {suggestions && (
        <datalist id={`${id}-list`}>
          {Object.entries(suggestions).map(([value, name]) => (
            <option key={value} value={value}>
              {name}
            </option>
          ))}
        </datalist>
      )}
    </>
  );
  return <Field label={label} control={control} />;
}

interface SelectProps<Value extends string> {
  label: string;
  /** Each value's name. */
  options: Record<Value, string>;
  value: Value;
  onFocus?: () => void;
  onChange: (value: Value) => void;
}

export function SelectField<Value extends string>(props: SelectProps<Value>) {
  const control = (id: string) => (
    <select
      id={id}
      className={CONTROL}
      value={props.value}
      onFocus={props.onFocus}
      onChange={({ target }) => props.onChange(target.value as Value)}
    >
      {Object.entries<string>(props.options).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
  return <Field label={props.label} control={control} />;
}
