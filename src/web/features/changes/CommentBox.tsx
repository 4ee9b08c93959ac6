import { Pencil, Trash2 } from 'lucide-react';
import { type KeyboardEvent, useEffect, useRef } from 'react';
import { Button, IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { fieldClass } from '../../ui/field.ts';
import { toast } from '../../ui/toast.ts';
import { isComposing, isSubmitKey } from '../composer/enter.ts';
import { edit, isWritten, putComment, removeComment, useComments } from './comments.ts';
import type { Line } from './lines.ts';
import { type Comment, placeOf } from './review.ts';

/** Scrolling mounts an open field anew, which must not take the focus each time. */
let lastFocused: unknown;

function Field({ comment, onDone }: { comment: Comment; onDone: () => void }) {
  const field = useRef<HTMLTextAreaElement>(null);
  const editing = useComments((state) => state.editing);
  useEffect(() => {
    if (lastFocused === editing) return;
    lastFocused = editing;
    field.current?.focus({ preventScroll: true });
    field.current?.scrollIntoView({ block: 'nearest' });
    field.current?.setSelectionRange(field.current.value.length, field.current.value.length);
  }, [editing]);

  function onKeyDown(event: KeyboardEvent): void {
    if (!isSubmitKey(event) && (event.key !== 'Escape' || isComposing(event))) return;
    event.preventDefault();
    event.stopPropagation();
    onDone();
  }

  return (
    <textarea
      ref={field}
      aria-label="Comment"
      placeholder="What should change?"
      className={cx(
        fieldClass,
        'block max-h-60 min-h-14 resize-none scroll-my-12 field-sizing-content',
      )}
      value={comment.text}
      onChange={(event) => putComment({ ...comment, text: event.target.value })}
      onKeyDown={onKeyDown}
    />
  );
}

export function discard(comments: Comment[], message: string): void {
  for (const comment of comments) removeComment(comment);
  if (!comments.some(isWritten)) return;
  toast(message, { title: 'Undo', run: () => comments.forEach(putComment) });
}

interface Props {
  comment: Comment;
  /** Its lines as they are numbered now. */
  lines?: Line[];
  isInDiff: boolean;
}

export function CommentBox({ comment, lines = comment.quote, isInDiff }: Props) {
  const { id, path, text } = comment;
  const box = useRef<HTMLDivElement>(null);
  const isEditing = useComments(
    ({ editing }) => editing?.id === id && editing.isInDiff === isInDiff,
  );

  function finish(): void {
    // Back to the line, from where the arrow keys go on.
    const row = box.current?.parentElement?.previousElementSibling;
    if (isInDiff) [...(row?.querySelectorAll<HTMLElement>('[data-line]') ?? [])].at(-1)?.focus();
    edit(undefined);
  }

  return (
    <div ref={box} className="max-w-reading rounded-lg border border-line bg-raised px-2.5 pb-2">
      <div className="-mr-1.5 flex items-center py-0.5 text-xs text-muted">
        <span className={cx('min-w-0 flex-1 truncate', isInDiff && 'first-letter:uppercase')}>
          {isInDiff ? placeOf(lines) : `${path}, ${placeOf(lines)}`}
        </span>
        {isEditing ? (
          <Button variant="ghost" size="sm" onClick={finish}>
            Done
          </Button>
        ) : (
          <IconButton label="Edit comment" icon={Pencil} onClick={() => edit({ id, isInDiff })} />
        )}
        <IconButton
          label="Delete comment"
          icon={Trash2}
          onClick={() => discard([comment], 'Deleted the comment')}
        />
      </div>
      {isEditing ? (
        <Field comment={comment} onDone={finish} />
      ) : (
        <p className="text-sm wrap-anywhere whitespace-pre-wrap">{text}</p>
      )}
    </div>
  );
}
