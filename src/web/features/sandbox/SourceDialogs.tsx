import { useEffect, useRef, useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import { attachmentProblem, LIMITS } from '../../../contract/limits.ts';
import type { SandboxWish, Source } from '../../../contract/sandboxes.ts';
import { isCredentialPath } from '../../../core/credential-paths.ts';
import { formatBytes, plural } from '../../../core/format.ts';
import { leftOutNote } from '../../../core/library/choose.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { toBase64 } from '../../ui/base64.ts';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { FormDialog } from '../../ui/prompts.tsx';
import { InputField } from '../schedules/fields.tsx';

type Change = (wish: SandboxWish) => void;

const UPLOADS_AT_ONCE = 4;
const NAMES_SHOWN = 6;

function RepositoryDialog({ now, change, close }: { now: Source; change: Change; close: Close }) {
  const known = now.kind === 'git' ? now : undefined;
  // Secret, since a URL can hold a password.
  const draft = useFormDraft(
    'sandbox repository',
    { url: known?.url ?? '', ref: known?.ref ?? '' },
    { isSecret: true },
  );
  const { url, ref } = draft.values;
  const submit = async () =>
    change({ source: { kind: 'git', url: url.trim(), ref: ref.trim() || undefined } });
  return (
    <FormDialog
      title="Start from a git repository"
      description="A private one needs a key for its site, under Sandboxes in the settings."
      size="md"
      submitLabel="Use it"
      draft={draft}
      {...{ submit, close }}
    >
      <div className="flex">
        <InputField
          label="Address"
          required
          pattern=".*\S.*"
          autoCapitalize="off"
          placeholder="https://github.com/owner/project"
          value={url}
          onChange={(value) => draft.change({ url: value })}
        />
      </div>
      <div className="flex">
        <InputField
          label="Branch, tag or commit"
          autoCapitalize="off"
          placeholder="Its default branch"
          value={ref}
          onChange={(value) => draft.change({ ref: value })}
        />
      </div>
    </FormDialog>
  );
}

export const askForRepository = (now: Source, change: Change) =>
  showDialog((close) => <RepositoryDialog {...{ now, change, close }} />);

function PickButton(props: { label: string; isFolder?: boolean; onPick: (files: File[]) => void }) {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button onClick={() => picker.current?.click()}>{props.label}</Button>
      <input
        ref={picker}
        type="file"
        multiple
        hidden
        {...(props.isFolder && { webkitdirectory: '' })}
        onChange={({ target }) => {
          props.onPick([...(target.files ?? [])]);
          target.value = '';
        }}
      />
    </>
  );
}

function checkUploads(files: Map<string, File>): void {
  if (files.size === 0) throw new Error('Add some files or a folder first.');
  if (files.size > LIMITS.sandboxUploads) {
    throw new Error(`A sandbox can start with at most ${LIMITS.sandboxUploads} files.`);
  }
  for (const [path, { size }] of files) {
    const problem = attachmentProblem(path, size);
    if (problem) throw new Error(problem);
  }
}

async function uploadOne(host: string | undefined, file: File): Promise<string> {
  const mediaType = file.type || 'application/octet-stream';
  const attachmentId = crypto.randomUUID();
  const input = { host, attachmentId, name: file.name, mediaType, base64: await toBase64(file) };
  return (await untilAnswered(() => api.messages.upload(input))).id;
}

/** The files become the source only once all have arrived, so no sandbox starts with half. */
function FilesDialog({
  host,
  change,
  close,
}: {
  host: string | undefined;
  change: Change;
  close: Close;
}) {
  const [picked, setPicked] = useState(new Map<string, File>());
  const [omittedPaths, setOmittedPaths] = useState<string[]>([]);
  const [sent, setSent] = useState(0);
  const uploading = useRef<AbortController>(null);
  useEffect(() => () => uploading.current?.abort(), []);

  function add(files: File[]): void {
    // `webkitRelativePath` is empty for a file that the user selected by itself.
    const { included = [], omitted = [] } = Object.groupBy(files, ({ webkitRelativePath: path }) =>
      isCredentialPath(path) || path.includes('/.git/') ? 'omitted' : 'included',
    );
    setOmittedPaths(omitted.map((file) => file.webkitRelativePath));
    const added = included.map((file) => [file.webkitRelativePath || file.name, file] as const);
    setPicked(new Map([...picked, ...added]));
  }

  async function submit(): Promise<void> {
    checkUploads(picked);
    const stop = new AbortController();
    uploading.current = stop;
    const left = picked.entries();
    const files: { attachmentId: string; path: string }[] = [];
    async function work(): Promise<void> {
      for (const [path, file] of left) {
        const attachmentId = await uploadOne(host, file);
        stop.signal.throwIfAborted();
        setSent(files.push({ attachmentId, path }));
      }
    }
    setSent(0);
    await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, work)).finally(() => stop.abort());
    change({ source: { kind: 'files', files } });
  }

  const bytes = [...picked.values()].reduce((sum, { size }) => sum + size, 0);
  const unnamed = picked.size - NAMES_SHOWN;
  return (
    <FormDialog
      title="Start from uploaded files"
      description="The sandbox gets these, and nothing else of yours."
      submitLabel="Upload"
      progress={`Uploaded ${sent} of ${picked.size}…`}
      {...{ submit, close }}
    >
      <div className="flex flex-wrap gap-2">
        <PickButton label="Add files" onPick={add} />
        <PickButton label="Add a folder" isFolder onPick={add} />
        {picked.size > 0 && (
          <Button variant="ghost" onClick={() => setPicked(new Map())}>
            Clear
          </Button>
        )}
      </div>
      {picked.size > 0 && (
        <div className="rounded-lg bg-sunken px-3 py-2">
          <p className="font-medium">
            {plural(picked.size, 'file')}, {formatBytes(bytes)}
          </p>
          <ul className="text-xs text-muted">
            {[...picked.keys()].slice(0, NAMES_SHOWN).map((path) => (
              <li key={path} className="truncate">
                {path}
              </li>
            ))}
            {unnamed > 0 && <li>and {unnamed} more</li>}
          </ul>
        </div>
      )}
      {omittedPaths.length > 0 && (
        <output className="text-xs wrap-anywhere text-muted">
          Left out {leftOutNote('that may hold credentials', omittedPaths)}. To include one, use Add
          files.
        </output>
      )}
    </FormDialog>
  );
}

export const askForFiles = (host: string | undefined, change: Change) =>
  showDialog((close) => <FilesDialog {...{ host, change, close }} />);
