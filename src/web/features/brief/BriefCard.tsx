import { ClipboardList, Save } from 'lucide-react';
import { useMemo } from 'react';
import { create } from 'zustand';
import type { Brief } from '../../../contract/briefs.ts';
import type { Session } from '../../../contract/sessions.ts';
import { findBrief } from '../../../core/brief/find.ts';
import { setupAfter } from '../../../core/brief/interview.ts';
import { LABELS, PARTS } from '../../../core/brief/labels.ts';
import { renderBrief } from '../../../core/brief/text.ts';
import { revealHidden } from '../../../core/hidden-characters.ts';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { cx } from '../../ui/cx.ts';
import { newDraftKey } from '../composer/drafts.ts';
import { outbox } from '../composer/sending.ts';
import { useConversation } from '../conversation/store.ts';
import { EMPTY_GOAL } from '../goal/draft.ts';
import { useLayout } from '../layout/store.ts';
import { Markdown } from '../markdown/Markdown.tsx';
import { changeSetup, startNewSessionIn } from '../new-session/draft.ts';
import { folderOnHost } from '../sessions/abilities.ts';
import { sessionsOf } from '../sessions/store.ts';
import { useIsOwner } from '../sign-in/role.ts';
import { useTranscript } from '../transcript/context.ts';
import { replaceBrief, sendingProblem } from './actions.ts';
import { GoalSwitch } from './GoalSwitch.tsx';
import { loadSavedBriefs } from './load.ts';
import { ROW } from './PartField.tsx';

/** Turns to a new session that is set up like `source`, and returns its pane. */
function turnToNewSession(source: Session): string {
  startNewSessionIn(folderOnHost(source));
  const paneId = useLayout.getState().current;
  changeSetup(paneId, {
    extraDirs: source.extraDirs,
    changed: setupAfter(source),
    worktree: false,
    sandbox: source.sandbox ? { engine: source.sandbox.engine } : undefined,
  });
  return paneId;
}

const draftFor = (parts: Brief, asGoal: boolean) => ({
  parts,
  goal: asGoal ? EMPTY_GOAL : undefined,
  isOpen: true,
});

function openInForm(source: Session, brief: Brief, asGoal: boolean): void {
  replaceBrief(newDraftKey(turnToNewSession(source)), draftFor(brief, asGoal));
}

function startFrom(source: Session, brief: Brief, asGoal: boolean): void {
  const problem = sendingProblem(brief, asGoal);
  if (problem) throw new Error(problem);
  const { host, cwd, extraDirs } = source;
  const id = crypto.randomUUID();
  const paneId = turnToNewSession(source);
  outbox.post({
    id,
    to: { commandId: id, paneId, cwd, extraDirs, ...setupAfter(source), leavesDraft: true },
    host,
    text: renderBrief(brief),
    pastes: [],
    files: [],
    goal: asGoal ? { condition: brief.doneWhen } : undefined,
    brief: draftFor(brief, asGoal),
    joinsQueue: false,
  });
}

/** By session and condition. Not component state: a new snapshot of the conversation remounts the card. */
const useGoalSwitches = create<Record<string, boolean>>(() => ({}));

function Starters({ brief }: { brief: Brief }) {
  const { sessionId } = useTranscript();
  const key = `${sessionId} ${brief.doneWhen}`;
  const asGoal = useGoalSwitches((switches) => switches[key] ?? false);
  const toggleGoal = () => useGoalSwitches.setState({ [key]: !asGoal });
  // What a fresh sandbox starts from is chosen in the form.
  const isCloud = useConversation(sessionId, (view) => view.session.sandbox !== null);
  const withSource = (act: typeof startFrom) => () =>
    attempt(() => {
      const [source] = sessionsOf([sessionId]);
      if (!source) throw new Error('This session is no longer there.');
      act(source, brief, asGoal);
    });
  return (
    <div className="flex flex-wrap items-center gap-2 border-t border-line px-3.5 py-2.5">
      {brief.doneWhen && <GoalSwitch isOn={asGoal} onToggle={toggleGoal} />}
      <div className="ml-auto flex flex-wrap justify-end gap-2">
        <Button onClick={withSource(openInForm)}>Edit first</Button>
        {!isCloud && (
          <Button variant="primary" onClick={withSource(startFrom)}>
            Start a fresh session
          </Button>
        )}
      </div>
    </div>
  );
}

function BriefCard({ brief }: { brief: Brief }) {
  const isOwner = useIsOwner();
  const { shown } = revealHidden(brief);
  const save = () => attempt(async () => (await loadSavedBriefs()).askToSave(brief));
  return (
    <article aria-label="Brief" className="my-2 rounded-xl border border-line-strong bg-raised">
      <div className="flex items-center gap-0.5 border-b border-line py-1 pr-1.5 pl-3.5">
        <p className="mr-auto flex items-center gap-2 text-sm font-medium">
          <ClipboardList aria-hidden size={14} className="text-muted" />
          Brief
        </p>
        {isOwner && <IconButton label="Save the brief" icon={Save} onClick={save} />}
        <CopyButton label="Copy the brief" text={() => renderBrief(brief)} />
      </div>
      <dl className="py-1.5">
        {PARTS.filter((part) => brief[part]).map((part) => (
          <div key={part} className={cx(ROW, 'py-1')}>
            <dt className="text-sm leading-6 font-medium text-muted">{LABELS[part]}</dt>
            {/* As plain text, so that all that a click would send can be read. */}
            <dd className="leading-6 whitespace-pre-wrap wrap-anywhere">{shown[part]}</dd>
          </div>
        ))}
      </dl>
      {isOwner && <Starters brief={brief} />}
    </article>
  );
}

export function BriefAnswer({ text }: { text: string }) {
  const found = useMemo(() => findBrief(text), [text]);
  if (!found) return <Markdown text={text} />;
  return (
    <>
      {found.before && <Markdown text={found.before} />}
      <BriefCard brief={found.brief} />
      {found.after && <Markdown text={found.after} />}
    </>
  );
}
