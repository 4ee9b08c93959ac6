import { Download, Paperclip } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Attachment } from '../../../contract/items.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { toastError } from '../../ui/toast.ts';
import { attachmentUrl, download, isPicture } from './attachment-files.ts';
import { useExpanded } from './expanded.ts';

interface FileProps {
  /** Undefined while the file is not yet with a session. */
  sessionId: string | undefined;
  attachment: Attachment;
}

function FileChip({ sessionId, attachment }: FileProps) {
  const Icon = sessionId === undefined ? Paperclip : Download;
  const content = (
    <>
      <Icon aria-hidden size={13} className="shrink-0 text-muted" />
      <span className="truncate">{attachment.name}</span>
    </>
  );
  if (sessionId === undefined) {
    return <span className="flex h-7 max-w-64 items-center gap-1.5 px-2 text-xs">{content}</span>;
  }
  return (
    <Button
      size="sm"
      aria-label={`Download ${attachment.name}`}
      className="max-w-64"
      onClick={() => void download(sessionId, attachment).catch(toastError)}
    >
      {content}
    </Button>
  );
}

function Picture({ sessionId, attachment }: FileProps & { sessionId: string }) {
  const [url, setUrl] = useState<string>();
  const [failed, setFailed] = useState(false);
  const [large, toggle] = useExpanded(sessionId, `picture:${attachment.id}`);
  useEffect(() => {
    attachmentUrl(sessionId, attachment.id).then(setUrl, () => setFailed(true));
  }, [sessionId, attachment.id]);

  if (failed) return <FileChip sessionId={sessionId} attachment={attachment} />;
  return (
    <button
      type="button"
      aria-label={attachment.name}
      aria-expanded={large}
      // A fixed height, so that nothing moves when the picture arrives.
      className={cx(
        'max-w-full min-w-16 overflow-hidden rounded-lg border border-line bg-raised',
        large ? 'min-h-32 cursor-zoom-out' : 'h-32 cursor-zoom-in',
      )}
      onClick={toggle}
    >
      {url && (
        <img
          src={url}
          alt={attachment.name}
          className={cx('mx-auto object-contain', !large && 'max-h-full')}
          onError={() => setFailed(true)}
        />
      )}
    </button>
  );
}

export function Attachments(props: { sessionId: string | undefined; attachments: Attachment[] }) {
  const { sessionId, attachments } = props;
  return (
    <div className="flex flex-wrap items-start gap-1.5">
      {attachments.map((attachment) =>
        sessionId !== undefined && isPicture(attachment.mediaType) ? (
          <Picture key={attachment.id} sessionId={sessionId} attachment={attachment} />
        ) : (
          <FileChip key={attachment.id} sessionId={sessionId} attachment={attachment} />
        ),
      )}
    </div>
  );
}
