import type { ReactNode } from 'react';
import type { Settings } from '../../../contract/system.ts';
import { api } from '../../hub.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { useChange } from '../../ui/use-change.ts';
import { SwitchRow } from './SwitchRow.tsx';

type Flag = {
  [Key in keyof Settings]: Settings[Key] extends boolean ? Key : never;
}[keyof Settings];

const askSettings = () => api.hub.settings();

/** One of the hub's settings that is on or off. It takes effect at once. */
export function SettingSwitch(props: { setting: Flag; label: string; children?: ReactNode }) {
  const { value: settings, ...reading } = useAnswer(askSettings);
  const { change, error } = useChange();
  const checked = settings?.[props.setting];
  const toggle = () => api.hub.configure({ [props.setting]: !checked }).finally(reading.reload);
  return (
    <SwitchRow label={props.label} checked={checked} onToggle={() => change(toggle)}>
      {props.children}
      <Failure>{error ?? reading.error}</Failure>
    </SwitchRow>
  );
}
