import { useId } from 'react';
import { fieldClass } from '../../ui/field.ts';
import { Options } from './Options.tsx';
import type { Entry, Field } from './schema-form.ts';

const INPUT_TYPES = new Map([
  ['email', 'email'],
  ['uri', 'url'],
  ['date', 'date'],
  ['date-time', 'datetime-local'],
]);

interface Props {
  field: Field;
  entry: Entry;
  error: string | undefined;
  onChange: (entry: Entry) => void;
}

export function SchemaField({ field, entry, error, onChange }: Props) {
  const id = useId();
  const notesId = `${id}-notes`;
  const isUnsupported = field.kind === 'unsupported';

  const caption = (
    <>
      <span className="font-medium">{field.label}</span>
      {field.required && field.kind !== 'boolean' && (
        <span aria-hidden className="ml-1.5 text-xs text-muted">
          required
        </span>
      )}
    </>
  );
  const notes = (
    <div id={notesId} className="text-xs wrap-anywhere empty:hidden">
      {field.description && <p className="text-muted">{field.description}</p>}
      {isUnsupported && <p className="text-muted">MCP forms have no field of this type.</p>}
      {error && <p className="text-danger">{error}</p>}
    </div>
  );

  if (Array.isArray(entry)) {
    return (
      <fieldset
        aria-describedby={notesId}
        data-invalid={error && ''}
        className="flex min-w-0 flex-col gap-1"
      >
        <legend className="mb-1">{caption}</legend>
        <Options options={field.options} isMultiple chosen={entry} onChange={onChange} />
        {notes}
      </fieldset>
    );
  }

  if (typeof entry === 'boolean') {
    return (
      <div>
        <label className="flex cursor-pointer items-center gap-2.5 py-0.5 touch:py-3">
          <input
            type="checkbox"
            aria-describedby={notesId}
            className="size-3.5 shrink-0 accent-ink"
            checked={entry}
            onChange={(event) => onChange(event.target.checked)}
          />
          {caption}
        </label>
        {notes}
      </div>
    );
  }

  const control = {
    id,
    className: fieldClass,
    value: entry,
    required: field.required,
    'aria-invalid': error !== undefined,
    'aria-describedby': notesId,
    onChange: (event: { target: { value: string } }) => onChange(event.target.value),
  };
  return (
    <div className="flex flex-col gap-1">
      <label htmlFor={id}>{caption}</label>
      {field.kind === 'choice' ? (
        <select {...control}>
          <option value="">{field.required ? 'Choose…' : 'None'}</option>
          {field.options.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      ) : (
        // Not type="number", which reports a typing mistake as an empty field.
        <input {...control} type={INPUT_TYPES.get(field.format ?? '')} disabled={isUnsupported} />
      )}
      {notes}
    </div>
  );
}
