import { ORPCError } from '@orpc/client';
import { BookOpen, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import type { Brief } from '../../../contract/briefs.ts';
import { api, requireConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { IconButton } from '../../ui/Button.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { isSameJson } from '../../ui/form-draft.ts';
import { matcher } from '../../ui/match.ts';
import { Picker } from '../../ui/Picker.tsx';
import { askText, confirmOverwrite, saveOrReplace } from '../../ui/prompts.tsx';
import { toast } from '../../ui/toast.ts';
import { useAnswer } from '../../ui/use-answer.ts';
import { focusComposer } from '../composer/box.ts';
import { changeBrief, openSaved } from './actions.ts';
import type { BriefDraft } from './draft.ts';

const listBriefs = () => api.briefs.list();

type BriefSource = Pick<BriefDraft, 'name' | 'savedParts'>;

/** Replaces the brief that is being edited, unasked unless it has changed since it was opened. */
async function saveOverSource(name: string, brief: Brief, savedParts: Brief | undefined) {
  const latest = await api.briefs.get({ name }).catch((error: unknown) => {
    if (!(error instanceof ORPCError && error.code === 'NOT_FOUND')) throw error;
  });
  if (latest && !isSameJson(latest.brief, savedParts)) await confirmOverwrite(`“${name}”`);
  return untilAnswered(() => api.briefs.save({ name, brief, replace: true }));
}

/** Resolves with what was saved, or with nothing on Cancel. */
export async function askToSave(brief: Brief, source: BriefSource = {}) {
  let result: BriefSource | undefined;
  await askText({
    title: 'Save this brief',
    description: 'Its five parts are saved. Attachments and the goal are not.',
    label: 'Name',
    submitLabel: 'Save',
    initial: source.name,
    async submit(name) {
      requireConnection();
      const saved = await (name === source.name
        ? saveOverSource(name, brief, source.savedParts)
        : saveOrReplace('brief', (replace) =>
            untilAnswered(() => api.briefs.save({ name, brief, replace })),
          ));
      result = { name, savedParts: saved.brief };
      toast(`Saved the brief “${name}”`);
    },
  });
  return result;
}

export async function saveBrief(key: string, draft: BriefDraft): Promise<void> {
  const source = await askToSave(draft.parts, draft);
  if (source) changeBrief(key, source);
}

async function remove(name: string, onChange: () => void): Promise<void> {
  requireConnection();
  const { brief } = await api.briefs.get({ name });
  await api.briefs.remove({ name });
  onChange();
  const run = () => untilAnswered(() => api.briefs.save({ name, brief })).then(onChange);
  toast(`Deleted the brief “${name}”`, { title: 'Undo', run });
}

function BriefPicker({ close }: { close: Close<string> }) {
  const [query, setQuery] = useState('');
  const { value: briefs, error, reload } = useAnswer(listBriefs);
  const matches = matcher(query);
  const rows = (briefs ?? [])
    .filter(({ name, summary }) => matches(name, summary))
    .map(({ name, summary }) => {
      const drop = () => attempt(() => remove(name, reload));
      const button = (
        <IconButton label={`Delete ${name}`} icon={Trash2} tabIndex={-1} onClick={drop} />
      );
      const content = (
        <span className="min-w-0">
          <span className="block truncate">{name}</span>
          <span className="block truncate text-xs text-muted">{summary}</span>
        </span>
      );
      return { id: name, content, pick: () => close(name), other: { button, pick: drop } };
    });

  function remark(): string | undefined {
    if (!briefs) return error ?? 'Loading…';
    if (briefs.length === 0) return 'No brief is saved yet. Write one, then choose Save the brief.';
    return rows.length === 0 ? 'No brief matches.' : undefined;
  }

  return (
    <Picker
      label="Saved briefs"
      placeholder="Find a brief"
      icon={BookOpen}
      query={query}
      onQuery={setQuery}
      rows={rows}
      remark={remark()}
      hints={{ Enter: 'open', 'Shift+Enter': 'delete' }}
      onClose={close}
    />
  );
}

export async function pickBrief(key: string): Promise<void> {
  const name = await showDialog<string>((close) => <BriefPicker close={close} />);
  if (name === undefined) return;
  await openSaved(key, name);
  focusComposer();
}
