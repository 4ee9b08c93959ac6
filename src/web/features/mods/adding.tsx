import { ShieldAlert, TriangleAlert } from 'lucide-react';
import { useState } from 'react';
import type { ModOffer, ModReview, ModWish } from '../../../contract/mods.ts';
import { EDITS_WILL_BE_LOST, NOT_SANDBOXED } from '../../../core/mods.ts';
import { api } from '../../hub.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { fieldClass } from '../../ui/field.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { Notice } from '../../ui/Notice.tsx';
import { FormDialog } from '../../ui/prompts.tsx';
import { FolderField } from '../folders/FolderField.tsx';
import { Source } from './Source.tsx';

function ReviewDialog({ host, review, close }: { host: string; review: ModReview; close: Close }) {
  const { name, description, origin, files, hash, changed, discardsEdits } = review;
  const [cwd, setCwd] = useState<string>();
  const verb = changed ? 'Update' : 'Install';
  const news = changed?.length === 0 ? ' It is the same as the installed one.' : '';
  return (
    <FormDialog
      title={`${verb} ${name}?`}
      description={description || undefined}
      size="wide"
      submitLabel={discardsEdits ? 'Discard edits and update' : verb}
      progress="Installing…"
      submit={() => api.mods.install({ host, hash, cwd })}
      close={close}
    >
      {discardsEdits && (
        <Notice tone="danger" icon={TriangleAlert} title="This discards your edits">
          {EDITS_WILL_BE_LOST}
        </Notice>
      )}
      <Notice tone="attention" icon={ShieldAlert} title="Install only what you trust">
        {NOT_SANDBOXED}
      </Notice>
      {!changed && (
        <select
          aria-label="Where it is on"
          className={fieldClass}
          onChange={({ target }) => setCwd(target.value === 'project' ? '' : undefined)}
        >
          <option value="everywhere">On everywhere</option>
          <option value="project">On for one project</option>
        </select>
      )}
      {cwd !== undefined && (
        <FolderField label="Project" host={host} value={cwd} onChange={setCwd} />
      )}
      <p className="text-muted wrap-anywhere">
        From {origin}.{news}
      </p>
      <Source files={files} changed={changed} />
    </FormDialog>
  );
}

/** Yields a marketplace's offers, or else opens the review. */
export async function reviewMod(host: string, wish: ModWish): Promise<ModOffer[]> {
  const { review, offers } = await api.mods.review({ host, ...wish });
  if (review) {
    void showDialog((close) => <ReviewDialog host={host} review={review} close={close} />);
  }
  return offers;
}

function AddDialog({ host, close }: { host: string; close: Close }) {
  const draft = useFormDraft(`add mod ${host}`, { from: '' });
  const { from } = draft.values;
  async function submit(): Promise<void> {
    const offers = await reviewMod(host, { from: from.trim() });
    if (offers[0])
      void showDialog((done) => <OfferDialog {...{ host, from, offers }} close={done} />);
  }
  return (
    <FormDialog
      title="Add a mod"
      description="You see its source before anything is installed or run."
      submitLabel="Review"
      draft={draft}
      progress="Fetching and checking…"
      submit={submit}
      close={close}
    >
      <label className="flex flex-col gap-1.5 font-medium">
        Folder, git URL or marketplace
        <input
          required
          autoCapitalize="off"
          spellCheck={false}
          className={`${fieldClass} font-normal`}
          value={from}
          onChange={({ target }) => draft.change({ from: target.value })}
        />
      </label>
      <p className="text-muted">
        Such as ~/mods/timer, https://example.com/timer.git#v2, owner/repo on GitHub, or timer@name
        for a marketplace that Claude Code knows.
      </p>
    </FormDialog>
  );
}

function OfferDialog(props: { host: string; from: string; offers: ModOffer[]; close: Close }) {
  const { host, from, offers, close } = props;
  const [plugin, setPlugin] = useState(offers[0]?.name);
  return (
    <FormDialog
      title="Choose from the marketplace"
      description={from}
      submitLabel="Review"
      progress="Fetching and checking…"
      submit={() => reviewMod(host, { from: from.trim(), plugin })}
      close={close}
    >
      <select
        aria-label="Plugin"
        className={fieldClass}
        onChange={({ target }) => setPlugin(target.value)}
      >
        {offers.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <p className="text-muted wrap-anywhere">
        {offers.find(({ name }) => name === plugin)?.description}
      </p>
    </FormDialog>
  );
}

export const addMod = (host: string) =>
  showDialog((close) => <AddDialog host={host} close={close} />);
