import { Check, CornerLeftUp, Folder, FolderOpen, type LucideIcon } from 'lucide-react';
import { useCallback, useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import { messageOf } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { matcher } from '../../ui/match.ts';
import { Picker, type PickerRow } from '../../ui/Picker.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { folderName, splitPath, withClosingSlash } from './paths.ts';

export interface FolderQuestion {
  label: string;
  host: string | undefined;
  start: string | undefined;
}

const MOST_SHOWN = 200;

function row(id: string, Icon: LucideIcon, text: string, pick: () => void): PickerRow {
  const content = (
    <>
      <Icon aria-hidden size={14} className="text-muted" />
      <span className="truncate">{text}</span>
    </>
  );
  return { id, content, pick };
}

function useListing(host: string | undefined, path: string) {
  const browse = useCallback(
    () => api.folders.browse({ host, path: path || undefined }),
    [host, path],
  );
  return useAnswer(browse);
}

/** The text field holds a path: its parent is listed, and its last part filters the list. */
function FolderBrowser({ label, host, start, close }: FolderQuestion & { close: Close<string> }) {
  const [typed, setTyped] = useState(start ? withClosingSlash(start) : '');
  const [refusal, setRefusal] = useState<{ typed: string; message: string }>();
  const { parent, name } = splitPath(typed);
  const { value: listing, error } = useListing(host, parent);

  function chooseTyped(): void {
    // A bare name means a folder of the listing, which is then of home.
    const isBare = parent === '' && name !== '~';
    const path = isBare && listing ? withClosingSlash(listing.path) + name : typed;
    untilAnswered(() => api.folders.browse({ host, path: path || undefined })).then(
      (folder) => close(folder.path),
      (reason: unknown) => setRefusal({ typed, message: messageOf(reason) }),
    );
  }

  const enter = (path: string) => () => setTyped(withClosingSlash(path));
  const matches = matcher(name);
  const isHidden = (folder: string) => folder.startsWith('.') && !name.startsWith('.');
  const inside = listing?.folders.filter((one) => matches(one.name) && !isHidden(one.name)) ?? [];
  const above = name === '' && listing?.parent;
  const rows = [
    row('choose', Check, `Choose ${name || folderName(listing?.path ?? typed)}`, chooseTyped),
    ...(above ? [row('parent', CornerLeftUp, 'Parent folder', enter(above))] : []),
    ...inside.slice(0, MOST_SHOWN).map((folder) => ({
      ...row(folder.path, Folder, folder.name, enter(folder.path)),
      group: 'Folders',
    })),
  ];

  function remark() {
    const problem = refusal?.typed === typed ? refusal.message : error;
    if (problem) return <span className="text-danger">{problem}</span>;
    if (!listing) return 'Loading…';
    if (inside.length === 0) return name ? 'No folder here matches.' : 'No folders inside.';
    return inside.length > MOST_SHOWN && `Type to see the other ${inside.length - MOST_SHOWN}.`;
  }

  return (
    <Picker
      label={label}
      placeholder="Folder path"
      icon={FolderOpen}
      query={typed}
      onQuery={setTyped}
      rows={rows}
      remark={remark()}
      hints={{ ArrowDown: 'browse', Enter: 'open or choose' }}
      onClose={close}
    />
  );
}

export const browseFolders = (question: FolderQuestion) =>
  showDialog<string>((close) => <FolderBrowser {...question} close={close} />);
