import { ClipboardList } from 'lucide-react';
import { memo } from 'react';
import { attempt } from '../../ui/action.ts';
import { IconButton } from '../../ui/Button.tsx';
import { usePane } from '../conversation/pane.ts';
import { useCommands } from '../palette/commands.ts';
import type { BriefDraft } from './draft.ts';
import { loadBriefActions, loadSavedBriefs, openBrief } from './load.ts';

export const BriefButton = memo(function BriefButton({ brief }: { brief: BriefDraft | undefined }) {
  const pane = usePane();
  const key = pane.draftKey;
  const open = () => openBrief(key);
  const close = async () => (await loadBriefActions()).closeBrief(key);
  const interview = async () => (await loadBriefActions()).askForInterview(pane);
  const pickSaved = async () => (await loadSavedBriefs()).pickBrief(key);
  const group = 'Message';
  useCommands([
    { id: 'brief.write', title: 'Write a brief', group, forRemote: true, run: open },
    { id: 'brief.interview', title: 'Interview me', group, forRemote: true, run: interview },
    { id: 'brief.saved', title: 'Saved briefs…', group, run: pickSaved },
  ]);
  const isWaiting = brief?.isOpen === false;
  return (
    <span className="relative flex">
      <IconButton
        label={isWaiting ? 'Continue the brief' : 'Write a brief'}
        icon={ClipboardList}
        aria-expanded={brief?.isOpen ?? false}
        onClick={() => attempt(brief?.isOpen ? close : open)}
      />
      {isWaiting && (
        <span className="pointer-events-none absolute top-1 right-1 size-1.5 rounded-full bg-ink" />
      )}
    </span>
  );
});
