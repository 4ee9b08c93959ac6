import { CircleAlert, X } from 'lucide-react';
import { attempt } from '../../ui/action.ts';
import { IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { Lazy } from '../../ui/Lazy.tsx';
import { loadBriefActions, loadBriefForm } from '../brief/load.ts';
import { usePane } from '../conversation/pane.ts';
import { viewOf } from '../conversation/store.ts';
import { useCommands } from '../palette/commands.ts';
import { hasTurn, stopTurn } from '../sessions/actions.ts';
import { useSessionPart } from '../sessions/store.ts';
import { isOwner } from '../sign-in/role.ts';
import { focusComposer } from './box.ts';
import { Chips } from './Chips.tsx';
import { isShell } from './content.ts';
import { changeDraft, draftOf, useDraft } from './drafts.ts';
import { localCommandOf } from './local-commands.ts';
import { MessageBox } from './MessageBox.tsx';
import { Queue } from './Queue.tsx';
import { ReadOnly } from './ReadOnly.tsx';
import { runLocalCommand } from './run-local.ts';
import { sendDraft } from './sending.ts';
import { Toolbar } from './Toolbar.tsx';
import { useFileDrop } from './use-file-drop.ts';
import { hasUnsent } from './use-unsent.ts';

function Problem({ text, onDismiss }: { text: string; onDismiss: () => void }) {
  return (
    <div className="flex items-start gap-2 rounded-t-xl bg-danger-wash py-0.5 pr-1 pl-3.5">
      <CircleAlert aria-hidden size={14} className="mt-2 text-danger touch:mt-3" />
      <p role="alert" className="flex-1 self-center py-1 text-sm text-danger wrap-anywhere">
        {text}
      </p>
      <IconButton label="Dismiss" icon={X} onClick={onDismiss} />
    </div>
  );
}

function DropHint() {
  return (
    <p
      className={cx(
        'pointer-events-none absolute -inset-px grid place-items-center rounded-xl',
        'border border-dashed border-working bg-working-wash font-medium text-working',
      )}
    >
      Drop to attach
    </p>
  );
}

/** Apart from the queue, so that a keystroke redraws nothing else. */
function DraftEditor() {
  const pane = usePane();
  const { sessionId, draftKey: key } = pane;
  const draft = useDraft(key);
  const isDropping = useFileDrop(key);
  const isInTurn = useSessionPart(sessionId, hasTurn) ?? false;
  const isCutOff = useSessionPart(sessionId, ({ state }) => state === 'unreachable') ?? false;

  const invitation = `Ask Claude: / commands${isOwner() ? ', @ files, ! shell' : ''}`;

  function send(): void {
    const local = localCommandOf(draftOf(key).text);
    if (draft.brief?.isOpen) attempt(async () => (await loadBriefActions()).sendBrief(pane));
    else if (local) void runLocalCommand(local, pane);
    else sendDraft(pane, isInTurn || isCutOff || Boolean(viewOf(sessionId ?? '')?.queue.length));
  }

  function interrupt(): void {
    if (sessionId && (isInTurn || hasUnsent(sessionId))) attempt(() => stopTurn({ id: sessionId }));
  }

  return (
    <div
      className={cx(
        'relative flex min-h-0 flex-col rounded-xl border bg-raised',
        isShell(draft.text)
          ? 'border-working'
          : 'border-line-strong has-[textarea:focus]:border-muted/60',
      )}
    >
      {draft.problem && (
        <Problem text={draft.problem} onDismiss={() => changeDraft(key, { problem: undefined })} />
      )}
      <Chips draft={draft} />
      {draft.brief?.isOpen ? (
        <Lazy load={loadBriefForm} name="The brief form" props={{ brief: draft.brief }} />
      ) : (
        <MessageBox
          text={draft.text}
          placeholder={isInTurn ? 'Queue a follow-up' : invitation}
          onSend={send}
          onEscape={interrupt}
        />
      )}
      <Toolbar draft={draft} onSend={send} />
      {isDropping && <DropHint />}
    </div>
  );
}

const FOCUS = {
  id: 'composer.focus',
  title: 'Write a message',
  group: 'Message',
  keys: 'Mod+I',
  forRemote: true,
  run: focusComposer,
};

export function Composer() {
  const session = useSessionPart(usePane().sessionId, (whole) =>
    whole.readOnly ? whole : undefined,
  );
  useCommands(session ? [] : [FOCUS]);
  return (
    <div className="flex shrink-0 flex-col has-data-brief:min-h-0 has-data-brief:shrink">
      <Queue />
      {session?.readOnly ? (
        <ReadOnly session={session} reason={session.readOnly} />
      ) : (
        <DraftEditor />
      )}
    </div>
  );
}
