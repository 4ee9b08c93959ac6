import { api } from '../../hub.ts';
import { Failure } from '../../ui/Failure.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { SettingSwitch } from '../settings/SettingSwitch.tsx';
import { Address } from './Address.tsx';
import { DeviceList } from './DeviceList.tsx';

const askAccess = () => api.access.get();

export default function RemoteSettings() {
  const { value: access, error, reload } = useAnswer(askAccess);
  return (
    <div className="flex flex-col gap-5">
      {access && <Address access={access} onChange={reload} />}
      <Failure>{error}</Failure>
      <DeviceList />
      <SettingSwitch
        setting="remoteControlNewSessions"
        label="Connect new sessions to Remote Control"
      >
        <p>
          For sessions started in Ropewalk, scheduled ones too. Each session has a switch of its
          own, on the rail’s Environment card.
        </p>
      </SettingSwitch>
    </div>
  );
}
