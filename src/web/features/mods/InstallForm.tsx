import { Puzzle } from 'lucide-react';
import type { ModReview } from '../../../contract/mods.ts';
import { OWNER_INSTALLS } from '../../../core/mods.ts';
import { Button } from '../../ui/Button.tsx';
import { useCommands } from '../palette/commands.ts';
import { Card } from '../requests/Card.tsx';
import { DenyFooter } from '../requests/Remark.tsx';
import { useRemark } from '../requests/use-remark.ts';
import { DENY_KEYS, type FormProps, useSettle } from '../requests/use-settle.ts';
import { isOwner } from '../sign-in/role.ts';
import { Source } from './Source.tsx';

/** Claude's request to install a mod. The key that allows a tool does not grant it, out of habit. */
export default function InstallForm(props: FormProps) {
  const { request } = props;
  const settler = useSettle(props);
  const remark = useRemark(props, settler);
  const { name, files, changed } = request.input as Partial<ModReview>;
  const verb = changed ? 'Update' : 'Install';
  const install = () => settler.settle({ type: 'allow' });
  const group = 'Request';
  useCommands([
    { id: `${request.id}.allow`, group, title: `${verb} the mod ${name}`, run: install },
    {
      id: `${request.id}.deny`,
      group,
      title: `Deny the mod ${name}`,
      keys: DENY_KEYS,
      forRemote: true,
      run: remark.deny,
    },
  ]);

  const footer = (
    <DenyFooter placeholder="What to change, if you deny" remark={remark}>
      {isOwner() && (
        <Button variant="primary" onClick={() => void install()}>
          {verb}
        </Button>
      )}
    </DenyFooter>
  );

  const title = `Claude wants to ${verb.toLowerCase()} the mod ${name}`;
  return (
    <Card {...props} icon={Puzzle} title={title} settler={settler} footer={footer}>
      <p className="text-muted wrap-anywhere">{request.reason}</p>
      {!isOwner() && <p>{OWNER_INSTALLS}</p>}
      <Source files={files ?? []} changed={changed} />
    </Card>
  );
}
