import { BookOpen, Eraser, MessageCircleQuestionMark, Save, X } from 'lucide-react';
import {
  type ClipboardEvent,
  Fragment,
  type KeyboardEvent,
  useDeferredValue,
  useEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import { hintsFor } from '../../../core/brief/hints.ts';
import { PARTS, type Part } from '../../../core/brief/labels.ts';
import { CLOSING, isBlank, parseBrief } from '../../../core/brief/text.ts';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { attachPastedFiles } from '../composer/drafts.ts';
import { isComposing } from '../composer/enter.ts';
import { usePane } from '../conversation/pane.ts';
import { EMPTY_GOAL } from '../goal/draft.ts';
import { GoalFields } from '../goal/GoalFields.tsx';
import { useSlot } from '../layout/slot.ts';
import { useLayout } from '../layout/store.ts';
import { useIsOwner } from '../sign-in/role.ts';
import { askForInterview, changeBrief, clearBrief, closeBrief, sendBrief } from './actions.ts';
import { type BriefDraft, hasGoalDetails } from './draft.ts';
import { GoalSwitch } from './GoalSwitch.tsx';
import { loadSavedBriefs } from './load.ts';
import { PartField, ROW } from './PartField.tsx';

interface Props {
  brief: BriefDraft;
}

function Heading({ brief }: Props) {
  const pane = usePane();
  const key = pane.draftKey;
  const isOwner = useIsOwner();
  const isEmpty = isBlank(brief.parts);
  const pick = () => attempt(async () => (await loadSavedBriefs()).pickBrief(key));
  const save = () => attempt(async () => (await loadSavedBriefs()).saveBrief(key, brief));
  const clear = () => clearBrief(key);
  return (
    <div className="flex items-center gap-0.5 border-b border-line py-1 pr-1.5 pl-3.5">
      <p className="mr-auto truncate text-sm font-medium">{brief.name ?? 'Brief'}</p>
      <Button
        variant="ghost"
        size="sm"
        title="Claude asks you until it can write the brief"
        onClick={() => askForInterview(pane)}
      >
        <MessageCircleQuestionMark aria-hidden size={14} className="narrow:hidden" />
        Interview me
      </Button>
      {isOwner && <IconButton label="Saved briefs" icon={BookOpen} onClick={pick} />}
      {isOwner && (
        <IconButton label="Save the brief" icon={Save} disabled={isEmpty} onClick={save} />
      )}
      <IconButton label="Clear the brief" icon={Eraser} disabled={isEmpty} onClick={clear} />
      <IconButton label="Back to the message box" icon={X} onClick={() => closeBrief(key)} />
    </div>
  );
}

function GoalChoice({ brief: { goal, inactiveGoal } }: Props) {
  const key = usePane().draftKey;
  const toggle = () =>
    changeBrief(key, { goal: goal ? undefined : (inactiveGoal ?? EMPTY_GOAL), inactiveGoal: goal });
  const hasDetails = hasGoalDetails(goal);
  const [isUnfolded, setUnfolded] = useState(false);
  const showsDetails = goal && (isUnfolded || hasDetails);
  return (
    <div className={cx(ROW, 'border-b border-line pb-2')}>
      <div className="col-start-2 flex flex-col gap-2 narrow:col-start-1">
        <div className="flex min-h-7 flex-wrap items-center gap-x-2">
          <GoalSwitch isOn={goal !== undefined} onToggle={toggle} />
          {goal && !hasDetails && (
            <Button
              variant="ghost"
              size="sm"
              aria-expanded={isUnfolded}
              onClick={() => setUnfolded(!isUnfolded)}
            >
              Check and caps
            </Button>
          )}
        </div>
        {showsDetails && (
          <GoalFields
            withCondition={false}
            draft={goal}
            onChange={(next) => {
              setUnfolded(true);
              changeBrief(key, { goal: next });
            }}
          />
        )}
      </div>
    </div>
  );
}

/** The finish line is not missing while the user has yet to get to it. */
function useHints({ parts }: BriefDraft, focused: Part | undefined) {
  const settled = useDeferredValue(parts);
  const hints = useMemo(() => hintsFor(settled), [settled]);
  const isEarly = focused === 'outcome' || focused === 'doneWhen';
  return hints.filter(({ kind }) => kind !== 'no-finish-line' || !isEarly);
}

export default function BriefForm({ brief }: Props) {
  const pane = usePane();
  const key = pane.draftKey;
  const slotId = useSlot().id;
  const form = useRef<HTMLFormElement>(null);
  const [focused, setFocused] = useState<Part>();
  const hints = useHints(brief, focused);

  useEffect(() => {
    // The message box that had the keyboard is gone.
    const isFree = document.activeElement?.closest('textarea, input, [role=dialog]') === null;
    const outcome = form.current?.querySelector('textarea');
    if (!outcome || !isFree || useLayout.getState().focus !== slotId) return;
    outcome.focus();
    outcome.setSelectionRange(outcome.value.length, outcome.value.length);
  }, [slotId]);

  function onKeyDown(event: KeyboardEvent): void {
    const isSend = event.key === 'Enter' && (event.ctrlKey || event.metaKey) && !event.shiftKey;
    if (isComposing(event) || !(isSend || event.key === 'Escape')) return;
    event.preventDefault();
    if (isSend) sendBrief(pane);
    else closeBrief(key);
  }

  /** A whole brief, pasted into an empty form, goes to its fields. */
  function onPaste(event: ClipboardEvent): void {
    if (attachPastedFiles(key, event.clipboardData)) return event.preventDefault();
    if (!isBlank(brief.parts) || focused !== 'outcome') return;
    const parts = parseBrief(event.clipboardData.getData('text/plain'));
    if (isBlank({ ...parts, outcome: '' })) return;
    event.preventDefault();
    changeBrief(key, { parts });
  }

  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions -- keys of its fields
    <form
      ref={form}
      aria-label="Brief"
      data-brief
      className="flex min-h-0 flex-col"
      onKeyDown={onKeyDown}
      onSubmit={(event) => event.preventDefault()}
    >
      <Heading brief={brief} />
      <div className="mb-1.5 min-h-0 overflow-y-auto border-b border-line py-1">
        {PARTS.map((part) => (
          <Fragment key={part}>
            <PartField
              part={part}
              hints={hints.filter((hint) => hint.part === part)}
              value={brief.parts[part]}
              onChange={({ target }) =>
                changeBrief(key, { parts: { ...brief.parts, [part]: target.value } })
              }
              onFocus={() => setFocused(part)}
              onPaste={onPaste}
            />
            {part === 'doneWhen' && <GoalChoice brief={brief} />}
          </Fragment>
        ))}
        <p className="px-3.5 pt-1.5 pb-1 text-xs text-muted">It ends with: “{CLOSING}”</p>
      </div>
    </form>
  );
}
