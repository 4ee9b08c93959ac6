import { Copy, Folder, FolderMinus, GitBranch } from 'lucide-react';
import { memo } from 'react';
import type { Session } from '../../../contract/sessions.ts';
import { Menu } from '../../ui/Menu.tsx';
import { toast } from '../../ui/toast.ts';
import { usePane } from '../conversation/pane.ts';
import { folderName } from '../folders/paths.ts';
import { useCommands } from '../palette/commands.ts';
import { isOwner } from '../sign-in/role.ts';
import { addFolderActions } from './actions.ts';

async function copyPath(path: string): Promise<void> {
  await navigator.clipboard.writeText(path);
  toast('Path copied');
}

type Props = Pick<Session, 'cwd' | 'label' | 'branch' | 'readOnly'>;

export const FolderMenu = memo(function FolderMenu({ cwd, label, branch, readOnly }: Props) {
  const pane = usePane();
  const { extraDirs } = pane;
  const copy = {
    id: 'copy-path',
    title: 'Copy folder path',
    icon: Copy,
    forRemote: true,
    run: () => copyPath(cwd),
  };
  const isWritable = readOnly === null && isOwner() && pane.pickExtraDir !== undefined;
  const removals = (isWritable ? extraDirs : []).map((dir) => ({
    id: `remove ${dir}`,
    title: `Remove folder ${folderName(dir)}`,
    description: dir,
    icon: FolderMinus,
    run: () => pane.removeExtraDir(dir),
  }));
  useCommands([copy, ...removals].map((action) => ({ ...action, group: 'Session' })));

  const extraFolders = {
    label: 'Extra folders',
    actions: [...removals, ...addFolderActions(pane)],
  };
  const extra = extraDirs.length > 0 && `+${extraDirs.length}`;
  return (
    <div className="flex min-w-0 flex-1 md:flex-initial">
      <Menu
        label="Folder"
        value={[label, extra, branch].filter(Boolean).join(' ')}
        title={cwd}
        className="max-w-full"
        sections={[{ label: cwd, actions: [copy] }, ...(isWritable ? [extraFolders] : [])]}
      >
        <Folder aria-hidden size={13} />
        <span className="max-w-48 truncate">{label}</span> {extra && <span>{extra} </span>}
        {branch && (
          <>
            <GitBranch aria-hidden size={13} className="ml-1" />
            <span className="max-w-48 truncate">{branch}</span>
          </>
        )}
      </Menu>
    </div>
  );
});
