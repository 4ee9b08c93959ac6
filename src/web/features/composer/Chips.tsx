import { CircleAlert, ClipboardPaste, File, LoaderCircle, X } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { Attachment } from '../../../contract/items.ts';
import { messageOf } from '../../../core/format.ts';
import { IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { usePane } from '../conversation/pane.ts';
import { countOf } from '../tools/text.ts';
import { focusComposer } from './box.ts';
import { readBulk, upload } from './bulk.ts';
import { formatBytes, markOf, pastesIn } from './content.ts';
import { type Draft, removePart } from './drafts.ts';
import { hasTouchKeyboard } from './enter.ts';

/** Not SVG: opened in a tab of its own, it would run its scripts as this page. */
const THUMBNAIL_TYPES = /^image\/(png|jpeg|gif|webp|avif)$/;

interface ChipProps {
  name: string;
  detail: string;
  title?: string;
  isFailed?: boolean;
  onRemove: () => void;
  /** Its icon or thumbnail. */
  children: ReactNode;
}

function Chip({ name, detail, title, isFailed, onRemove, children }: ChipProps) {
  function remove(): void {
    onRemove();
    if (!hasTouchKeyboard()) focusComposer();
  }
  return (
    <li
      title={title ?? name}
      className={cx(
        'flex max-w-60 items-center gap-2 rounded-lg border py-1 pr-0.5 pl-1 text-xs',
        isFailed ? 'border-danger/35 bg-danger-wash' : 'border-line-strong/60 bg-sunken',
      )}
    >
      <span className="grid size-8 shrink-0 place-items-center rounded bg-hover text-muted">
        {children}
      </span>
      <span className="min-w-0">
        <span className="block truncate font-medium">{name}</span>
        <span className={cx('block truncate', isFailed ? 'text-danger' : 'text-muted')}>
          {detail}
        </span>
      </span>
      <IconButton label={`Remove ${name}`} icon={X} onClick={remove} />
    </li>
  );
}

function useThumbnail({ id, name, mediaType }: Attachment): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!THUMBNAIL_TYPES.test(mediaType)) return undefined;
    // The upload reports a file that cannot be read.
    const made = readBulk(id, name).then(URL.createObjectURL.bind(URL), () => undefined);
    void made.then(setUrl);
    return () => void made.then((old) => old && URL.revokeObjectURL(old));
  }, [id, name, mediaType]);
  return url;
}

function FileChip({ file, onRemove }: { file: Attachment; onRemove: () => void }) {
  const { host } = usePane();
  const thumbnail = useThumbnail(file);
  const [outcome, setOutcome] = useState<{ problem?: string }>();
  useEffect(() => {
    upload(file, host).then(
      () => setOutcome({}),
      (error: unknown) => setOutcome({ problem: messageOf(error) }),
    );
  }, [file, host]);

  const problem = outcome?.problem;
  const Icon = problem ? CircleAlert : outcome ? File : LoaderCircle;
  return (
    <Chip
      name={file.name}
      detail={problem ?? (outcome ? formatBytes(file.bytes) : 'Uploading…')}
      title={problem}
      isFailed={problem !== undefined}
      onRemove={onRemove}
    >
      {thumbnail && !problem ? (
        <img alt="" src={thumbnail} className="size-8 rounded object-cover" />
      ) : (
        <Icon aria-hidden size={16} className={cx(!outcome && 'animate-spin')} />
      )}
    </Chip>
  );
}

/** What goes with the message besides the text in the box. */
export function Chips({ draft }: { draft: Draft }) {
  const key = usePane().draftKey;
  const pastes = pastesIn(draft.text, draft.pastes);
  if (draft.files.length + pastes.length === 0) return null;
  return (
    <ul
      aria-label="Attachments"
      className="flex max-h-28 flex-wrap gap-1.5 overflow-y-auto px-2 pt-2"
    >
      {draft.files.map((file) => (
        <FileChip key={file.id} file={file} onRemove={() => removePart(key, file.id)} />
      ))}
      {pastes.map((paste) => (
        <Chip
          key={paste.id}
          name={markOf(paste).slice(1, -1)}
          detail={`${countOf(paste.characters)} characters`}
          title="Sent in full, where its mark stands in the text"
          onRemove={() => removePart(key, paste.id)}
        >
          <ClipboardPaste aria-hidden size={16} />
        </Chip>
      ))}
    </ul>
  );
}
