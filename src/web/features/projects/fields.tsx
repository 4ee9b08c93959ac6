// What the forms for a new project and for its settings share.
import { useCallback } from 'react';
import { LIMITS } from '../../../contract/limits.ts';
import type { Folder, ProjectSettings } from '../../../contract/projects.ts';
import type { Catalog } from '../../../contract/sessions.ts';
import { api } from '../../hub.ts';
import { cx } from '../../ui/cx.ts';
import { fieldClass } from '../../ui/field.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { withCommands } from '../doctor/with-commands.tsx';
import { listEfforts, listModels, modelName } from '../header/models.ts';
import { getEffortOptions } from '../header/modes.ts';
import { Field, SelectField } from '../schedules/fields.tsx';
import { SwitchRow } from '../settings/SwitchRow.tsx';
import { countOf } from '../tools/text.ts';

export function InstructionsField(props: { value: string; onChange: (text: string) => void }) {
  const { length } = props.value.trim();
  const isOver = length > LIMITS.instructionCharacters;
  const control = (id: string) => (
    <>
      <textarea
        id={id}
        aria-describedby={`${id}-help`}
        aria-invalid={isOver}
        placeholder="What the project is for, how a thread checks its work, and what needs your approval."
        className={cx(fieldClass, 'field-sizing-content max-h-64 min-h-20')}
        value={props.value}
        onChange={({ target }) => props.onChange(target.value)}
      />
      <p id={`${id}-help`} className="flex justify-between gap-4 text-xs text-muted">
        Every new thread starts with these.
        <span className={cx('shrink-0 tabular-nums', isOver && 'font-medium text-danger')}>
          {countOf(length)} of {countOf(LIMITS.instructionCharacters)}
        </span>
      </p>
    </>
  );
  return (
    <div className="flex">
      <Field label="Instructions" control={control} />
    </div>
  );
}

/** Asked as for a sandbox, so that nothing of a folder that is not yet trusted runs. */
export const useModels = ({ host, cwd }: Folder) =>
  useAnswer(useCallback(() => api.sessions.prepare({ host, cwd, sandbox: true }), [host, cwd]));

type ThreadChoices = Partial<Pick<ProjectSettings, 'model' | 'effort'>>;

interface ModelProps {
  catalog: Catalog | undefined;
  chosen: ThreadChoices;
  onChange: (change: ThreadChoices) => void;
}

const UNKNOWN = { '': 'As in your settings' };

export function ModelFields({ catalog, chosen, onChange }: ModelProps) {
  const model = chosen.model ?? catalog?.defaults.model;
  const effort = chosen.effort ?? catalog?.defaults.effort;
  const models = listModels(catalog, { chosen: model, actual: undefined });
  const efforts = getEffortOptions(listEfforts(catalog, model), effort);
  // "Default" alone does not say what will be paid for.
  const resolved = catalog?.models.find(({ value }) => value === 'default')?.resolved;
  const labelOf = (value: string, label: string) =>
    value === 'default' && resolved ? `Default (${modelName(resolved)})` : label;
  return (
    <div className="flex flex-wrap gap-3">
      <SelectField<string>
        label="Thread model"
        options={{
          ...(!model && UNKNOWN),
          ...Object.fromEntries(models.map(({ value, label }) => [value, labelOf(value, label)])),
        }}
        value={model ?? ''}
        onChange={(value) => onChange({ model: value || undefined })}
      />
      <SelectField
        label="Thread effort"
        options={{ ...(!effort && UNKNOWN), ...efforts } as typeof UNKNOWN & typeof efforts}
        value={effort ?? ''}
        onChange={(value) => onChange({ effort: value || undefined })}
      />
    </div>
  );
}

const OUTSIDE = 'in a worktree of its own, or in the folder itself if that is no repository.';

export function SandboxSwitch(props: { host: string; isOn: boolean; onToggle: () => void }) {
  const { host, isOn, onToggle } = props;
  const status = useAnswer(useCallback(() => api.sandboxes.status({ host }), [host]));
  const problem = status.error ?? status.value?.problem;
  return (
    <SwitchRow label="Run threads in sandboxes" checked={isOn} onToggle={onToggle}>
      <p className="text-xs">
        {isOn && problem === undefined && 'Looking for a sandbox…'}
        {isOn &&
          problem === null &&
          'Each thread works on a copy of the folder, cut off from your other files.'}
        {isOn && problem && (
          <>
            None can start yet, so each thread works {OUTSIDE} {withCommands(problem)}
          </>
        )}
        {!isOn && `Each thread works ${OUTSIDE}`}
      </p>
    </SwitchRow>
  );
}
