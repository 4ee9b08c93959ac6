import { Tabs } from '@base-ui/react/tabs';
import { untilAnswered } from '../../../client/retry.ts';
import { LOCAL_HOST } from '../../../contract/choices.ts';
import type { Settings } from '../../../contract/system.ts';
import { api, requireConnection } from '../../hub.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { Lazy } from '../../ui/Lazy.tsx';
import { TAB } from '../../ui/tab.ts';
import { useShownMachine } from '../machines/shown.ts';
import { isOffered, isOwner } from '../sign-in/role.ts';
import { General, ThemeOnly } from './General.tsx';
import { SETTINGS_TABS } from './tab-kinds.ts';

interface Props {
  /** Absent on a remote device, whose only general setting is the theme. */
  saved: Settings | undefined;
  firstTab: string;
  close: Close;
}

function SettingsDialog({ saved, firstTab, close }: Props) {
  const panels = Object.entries({
    General: saved ? <General saved={saved} close={close} /> : <ThemeOnly />,
    ...Object.fromEntries(
      SETTINGS_TABS.filter(isOffered).map(({ name, load }) => [
        name,
        <Lazy key={name} load={load} name={name} props={{}} />,
      ]),
    ),
  });
  return (
    <Dialog title="Settings" size="wider" onClose={close}>
      <Tabs.Root defaultValue={firstTab}>
        <Tabs.List
          activateOnFocus
          className="-mx-5 mb-4 flex flex-wrap border-b border-line px-2.5"
        >
          {panels.map(([name]) => (
            <Tabs.Tab key={name} value={name} className={TAB}>
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {panels.map(([name, panel]) => (
          // `General` has its settings already; the others read anew whenever they are shown.
          <Tabs.Panel
            key={name}
            value={name}
            keepMounted={name === 'General'}
            tabIndex={-1}
            className="outline-none"
          >
            {panel}
          </Tabs.Panel>
        ))}
      </Tabs.Root>
    </Dialog>
  );
}

export async function showSettings(firstTab = 'General', host: string = LOCAL_HOST): Promise<void> {
  requireConnection();
  useShownMachine.setState(host);
  const saved = isOwner() ? await untilAnswered(() => api.hub.settings()) : undefined;
  await showDialog((close) => <SettingsDialog saved={saved} firstTab={firstTab} close={close} />);
}
