import { ArrowUp, Folder, FolderPlus, Paperclip, SquareTerminal, X } from 'lucide-react';
import { memo, useRef } from 'react';
import { IconButton } from '../../ui/Button.tsx';
import { Kbd } from '../../ui/Kbd.tsx';
import { Lazy } from '../../ui/Lazy.tsx';
import { BriefButton } from '../brief/BriefButton.tsx';
import { usePane } from '../conversation/pane.ts';
import { folderName } from '../folders/paths.ts';
import { MODE_LABELS } from '../header/modes.ts';
import { useCommands } from '../palette/commands.ts';
import { loadPlusMenu, useLedProject } from '../projects/load.ts';
import { isOwner } from '../sign-in/role.ts';
import { isSendable, isShell } from './content.ts';
import { attachFiles, type Draft } from './drafts.ts';

const AttachButton = memo(function AttachButton({ projectId }: { projectId: string | undefined }) {
  const key = usePane().draftKey;
  const picker = useRef<HTMLInputElement>(null);
  const pick = () => picker.current?.click();
  useCommands([
    { id: 'composer.attach', title: 'Attach files…', group: 'Message', forRemote: true, run: pick },
  ]);
  return (
    <>
      {projectId ? (
        <Lazy load={loadPlusMenu} name="The menu" props={{ projectId, attach: pick }} />
      ) : (
        <IconButton label="Attach files" icon={Paperclip} onClick={pick} />
      )}
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          void attachFiles(key, [...(target.files ?? [])]);
          // Or picking the same file again would be no change.
          target.value = '';
        }}
      />
    </>
  );
});

function ExtraFolders() {
  const { extraDirs, removeExtraDir } = usePane();
  if (extraDirs.length === 0) return null;
  return (
    <ul aria-label="Extra folders" className="flex min-w-0 gap-1 overflow-x-auto">
      {extraDirs.map((dir) => (
        <li
          key={dir}
          title={dir}
          className="flex shrink-0 items-center gap-1.5 rounded-md bg-hover/70 pl-2 text-xs"
        >
          <Folder aria-hidden size={13} className="text-muted" />
          <span className="max-w-32 truncate">{folderName(dir)}</span>
          <IconButton
            label={`Remove folder ${dir}`}
            icon={X}
            className="-ml-1 -outline-offset-2"
            onClick={() => removeExtraDir(dir)}
          />
        </li>
      ))}
    </ul>
  );
}

/** What Enter will do, read out whenever it changes. */
function Mode({ isCommand, hasKeys }: { isCommand: boolean; hasKeys: boolean }) {
  const mode = usePane().knownChoices.mode;
  return (
    <output className="ml-auto flex shrink-0 items-center gap-1.5 px-1.5 text-xs text-muted">
      {isCommand && (
        <>
          <SquareTerminal aria-hidden size={14} className="text-working" />
          <span className="font-medium text-working">Shell command</span>
        </>
      )}
      {!isCommand && mode && (
        <>
          <span className={mode === 'bypassPermissions' ? 'text-danger' : 'touch:sr-only'}>
            {MODE_LABELS[mode]}
          </span>
          {isOwner() && hasKeys && <Kbd className="touch:hidden narrow:hidden">Shift+Tab</Kbd>}
        </>
      )}
    </output>
  );
}

export function Toolbar({ draft, onSend }: { draft: Draft; onSend: () => void }) {
  const { sessionId, pickExtraDir } = usePane();
  const projectId = useLedProject(sessionId);
  const isBrief = draft.brief?.isOpen === true;
  return (
    <div className="flex items-center gap-0.5 px-1.5 pb-1.5">
      <AttachButton projectId={projectId} />
      {isOwner() && !projectId && pickExtraDir && (
        <IconButton label="Add a folder" icon={FolderPlus} onClick={pickExtraDir} />
      )}
      <BriefButton brief={draft.brief} />
      {isOwner() && <ExtraFolders />}
      <Mode isCommand={!isBrief && isShell(draft.text)} hasKeys={!isBrief} />
      <IconButton
        label="Send"
        icon={ArrowUp}
        variant="primary"
        disabled={!isBrief && !isSendable(draft)}
        // The box keeps the focus, and a phone its keyboard.
        onMouseDown={(event) => event.preventDefault()}
        onClick={onSend}
      />
    </div>
  );
}
