import { useCallback, useMemo } from 'react';
import type { Timing, When } from '../../../contract/schedules.ts';
import { formatTime, WEEKDAYS } from '../../../core/schedule-words.ts';
import { listTimeZones, normalizeTimeZone } from '../../../core/time-zones.ts';
import { api } from '../../hub.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { InputField, SelectField } from './fields.tsx';

const KINDS: Record<When['kind'], string> = {
  manual: 'Manual',
  once: 'Once',
  hourly: 'Hourly',
  daily: 'Daily',
  weekdays: 'Weekdays',
  weekly: 'Weekly',
  cron: 'Cron',
};

const DAYS: Record<string, string> = Object.fromEntries(WEEKDAYS.entries());

/** A timing of another kind, at the same time of day where both have one. */
function asKind(kind: When['kind'], before: When): When {
  const time = 'time' in before && before.time ? before.time : '09:00';
  // Swedish writes a date as YYYY-MM-DD.
  const tomorrow = new Date(Date.now() + 24 * 3600_000).toLocaleDateString('sv');
  if (kind === 'manual') return { kind };
  if (kind === 'once') return { kind, at: `${tomorrow}T${time}` };
  if (kind === 'hourly') return { kind, minute: 0 };
  if (kind === 'cron') return { kind, expression: '0 9 * * 1-5' };
  return kind === 'weekly' ? { kind, day: 1, time } : { kind, time };
}

function Details({ when, onChange }: { when: When; onChange: (when: When) => void }) {
  if (when.kind === 'manual') return null;
  if (when.kind === 'once') {
    const change = (at: string) => onChange({ ...when, at });
    return (
      <InputField label="At" type="datetime-local" required value={when.at} onChange={change} />
    );
  }
  if (when.kind === 'hourly') {
    return (
      <InputField
        label="At minute"
        type="number"
        required
        min={0}
        max={59}
        defaultValue={when.minute}
        onChange={(minute) => onChange({ ...when, minute: Number(minute) })}
      />
    );
  }
  if (when.kind === 'cron') {
    return (
      <InputField
        label="Expression"
        required
        className="font-mono"
        value={when.expression}
        onChange={(expression) => onChange({ ...when, expression })}
      />
    );
  }
  const setTime = (time: string) => onChange({ ...when, time });
  return (
    <>
      {when.kind === 'weekly' && (
        <SelectField
          label="On"
          options={DAYS}
          value={String(when.day)}
          onChange={(day) => onChange({ ...when, day: Number(day) })}
        />
      )}
      <InputField label="At" type="time" required value={when.time} onChange={setTime} />
    </>
  );
}

/** The hub works them out, so these are the very times that it will keep. */
function NextRuns({ when, timeZone }: Timing) {
  const { value: times, error } = useAnswer(
    useCallback(() => api.schedules.preview({ when, timeZone }), [when, timeZone]),
  );
  if (error !== undefined) return <span className="text-danger">{error}</span>;
  if (times?.length === 0) return 'It runs only when you or a trigger start it.';
  const unbroken = (at: number) => formatTime(at, timeZone).replaceAll(' ', '\u00a0');
  return times && `Next: ${times.map(unbroken).join(' · ')}`;
}

export function TimingFields(props: Timing & { onChange: (change: Partial<Timing>) => void }) {
  const { when, onChange } = props;
  const timeZone = normalizeTimeZone(props.timeZone);
  const zones = useMemo(() => Object.fromEntries(listTimeZones().map((id) => [id, id])), []);
  return (
    <div className="flex flex-col gap-1.5">
      <div className="flex flex-wrap gap-3">
        <SelectField
          label="Repeats"
          options={KINDS}
          value={when.kind}
          onChange={(kind) => onChange({ when: asKind(kind, when) })}
        />
        <Details key={when.kind} when={when} onChange={(changed) => onChange({ when: changed })} />
        {when.kind !== 'manual' && (
          <SelectField
            label="Time zone"
            options={{ ...zones, [timeZone]: timeZone }}
            value={timeZone}
            onChange={(zone) => onChange({ timeZone: zone })}
          />
        )}
      </div>
      <output aria-label="Next runs" className="min-h-4 text-xs text-muted wrap-anywhere">
        <NextRuns when={when} timeZone={timeZone} />
      </output>
    </div>
  );
}
