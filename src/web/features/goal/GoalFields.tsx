import { type ReactNode, useId } from 'react';
import { cx } from '../../ui/cx.ts';
import { fieldClass } from '../../ui/field.ts';
import { useIsOwner } from '../sign-in/role.ts';
import type { GoalDraft } from './draft.ts';

interface Props {
  draft: GoalDraft;
  onChange: (draft: GoalDraft) => void;
}

const CAPS = [
  { name: 'dollars', label: 'Max cost ($)', step: 'any' },
  { name: 'turns', label: 'Max turns', step: '1' },
  { name: 'minutes', label: 'Max minutes', step: 'any' },
] as const;

function Labelled({ label, children }: { label: string; children: ReactNode }) {
  return (
    <label className="flex min-w-0 flex-col gap-1 text-xs font-medium">
      {label}
      {children}
    </label>
  );
}

/** `kept` has the caps that stay if a field is left empty. */
export function CapFields({ draft, onChange, kept }: Props & { kept?: GoalDraft }) {
  return (
    <div className="grid grid-cols-3 gap-2">
      {CAPS.map(({ name, label, step }) => (
        <Labelled key={name} label={label}>
          <input
            type="number"
            inputMode="decimal"
            min={0}
            step={step}
            placeholder={kept?.[name] || 'No cap'}
            className={cx(fieldClass, 'font-normal')}
            value={draft[name]}
            onChange={({ target }) => onChange({ ...draft, [name]: target.value })}
          />
        </Labelled>
      ))}
    </div>
  );
}

export function CheckField({
  value,
  onChange,
}: {
  value: string;
  onChange: (check: string) => void;
}) {
  const hint = useId();
  return (
    <div className="flex flex-col gap-1">
      <Labelled label="Check command">
        <input
          placeholder="npm test"
          spellCheck={false}
          autoCapitalize="off"
          aria-describedby={hint}
          className={cx(fieldClass, 'font-mono font-normal')}
          value={value}
          onChange={({ target }) => onChange(target.value)}
        />
      </Labelled>
      <p id={hint} className="text-xs text-muted">
        Optional. It runs after each turn without asking, and must succeed too.
      </p>
    </div>
  );
}

/** `withCondition={false}` is for a form that has the condition in a field of its own. */
export function GoalFields({
  withCondition = true,
  ...props
}: Props & { withCondition?: boolean }) {
  const { draft, onChange } = props;
  const isOwner = useIsOwner();
  return (
    <div className="flex flex-col gap-3">
      {withCondition && (
        <Labelled label="Goal">
          <textarea
            rows={2}
            placeholder="All tests pass and the linter is clean"
            className={cx(fieldClass, 'field-sizing-content max-h-48 min-h-14 font-normal')}
            value={draft.condition}
            onChange={({ target }) => onChange({ ...draft, condition: target.value })}
          />
        </Labelled>
      )}
      {isOwner && (
        <CheckField value={draft.check} onChange={(check) => onChange({ ...draft, check })} />
      )}
      <CapFields {...props} />
    </div>
  );
}
