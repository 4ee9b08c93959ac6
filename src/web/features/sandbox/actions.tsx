import { untilAnswered } from '../../../client/retry.ts';
import type { ImportResult } from '../../../contract/sandboxes.ts';
import type { Session } from '../../../contract/sessions.ts';
import { machinePath } from '../../../core/machine-path.ts';
import { formatImportSummary } from '../../../core/sandbox-import.ts';
import { api, requireConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { fromBase64 } from '../../ui/base64.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { useFormDraft } from '../../ui/form-draft.ts';
import { askChoice, askText, FormDialog } from '../../ui/prompts.tsx';
import { toast } from '../../ui/toast.ts';
import { download } from '../files/transfer.ts';
import { pickFolder } from '../folders/dialogs.ts';
import { FolderField } from '../folders/FolderField.tsx';
import { folderName } from '../folders/paths.ts';
import { machineName, onMachine } from '../machines/names.ts';
import { InputField } from '../schedules/fields.tsx';
import { allowSite, changeSandbox } from './details.ts';
import { SITE_HELP } from './words.ts';

export { reopen } from './details.ts';

export const askForSite = ({ id }: Session) =>
  askText({
    title: 'Allow a site',
    description: `${SITE_HELP} The sandbox can then send it anything that it has.`,
    label: 'Site',
    submitLabel: 'Allow',
    submit: async (site) => allowSite(id, site),
  });

async function chooseMachine(): Promise<string | undefined> {
  const hosts = (await api.hub.status()).hosts.filter(({ state }) => state !== 'unreachable');
  if (hosts.length === 1) return hosts[0]?.name;
  return askChoice({
    title: 'Connect a folder',
    description: 'Which machine is it on?',
    options: hosts.map(({ name }) => ({ answer: name, label: machineName(name) })),
  });
}

export async function connectFolder({ id, host: own, project }: Session): Promise<void> {
  const host = await chooseMachine();
  const start = host === own ? project : undefined;
  const path = host && (await pickFolder({ label: 'Connect a folder', host, start }));
  if (!path) return;
  const folder = machinePath(host === own ? undefined : host, path);
  await changeSandbox(id, ({ folders }) => ({ folders: [...new Set([...folders, folder])] }));
}

interface ImportReportProps {
  session: Session;
  result: ImportResult;
  summary: string;
  close: Close;
}

function ImportReport({ session, result, summary, close }: ImportReportProps) {
  const { otherBranches = [], leftOut } = result;
  const isIncomplete = leftOut.length > 0;
  const startDownload = () => {
    close();
    attempt(() => downloadWork(session));
  };
  return (
    <Dialog
      title={
        isIncomplete
          ? 'Some of the work is on no branch'
          : `The work is on ${otherBranches.length + 1} branches`
      }
      size="md"
      onClose={close}
      footer={
        <>
          <Button variant={isIncomplete ? 'ghost' : 'primary'} onClick={() => close()}>
            Done
          </Button>
          {isIncomplete && (
            <Button variant="primary" onClick={startDownload}>
              Download
            </Button>
          )}
        </>
      }
    >
      <div className="flex flex-col gap-3 wrap-anywhere">
        <p>{summary}.</p>
        <ul className="list-disc pl-5 empty:hidden">
          {otherBranches.map(({ branch, source }) => (
            <li key={branch}>
              Its {source} is on <code>{branch}</code>
            </li>
          ))}
        </ul>
        {isIncomplete && <p>Only a download has the changes in {leftOut.join(', ')}.</p>}
      </div>
    </Dialog>
  );
}

function BringHomeDialog({ session, close }: { session: Session; close: Close }) {
  const { id, host, project } = session;
  const draft = useFormDraft(`sandbox import ${id}`, { cwd: project, branch: '' });
  const { cwd, branch } = draft.values;

  async function submit(): Promise<void> {
    requireConnection();
    const result = await api.sandboxes.bringHome({ id, cwd, branch: branch.trim() || undefined });
    const summary = onMachine(formatImportSummary(result, folderName(result.repository)), host);
    if (!result.otherBranches?.length && result.leftOut.length === 0) return toast(summary);
    void showDialog((closeReport) => (
      <ImportReport {...{ session, result, summary }} close={closeReport} />
    ));
  }

  return (
    <FormDialog
      title="Bring the work home"
      description="Its commits and uncommitted changes become a branch of this repository, and its other branches and stashes get one each. Nothing is checked out there."
      size="md"
      submitLabel="Make the branch"
      draft={draft}
      progress="Fetching the work…"
      {...{ submit, close }}
    >
      <FolderField
        label="Repository"
        host={host}
        value={cwd}
        onChange={(value) => draft.change({ cwd: value })}
      />
      <div className="flex">
        <InputField
          label="Branch"
          placeholder={`sandbox/${id.slice(0, 8)}`}
          value={branch}
          onChange={(value) => draft.change({ branch: value })}
        />
      </div>
    </FormDialog>
  );
}

export const bringHome = (session: Session) =>
  showDialog((close) => <BringHomeDialog session={session} close={close} />);

async function fetchWork(id: string): Promise<File> {
  let part = await api.sandboxes.download({ id });
  const { stamp, fileName, warnings = [] } = part;
  // As blobs, which the browser can move out of memory.
  const parts = [new Blob([fromBase64(part.base64)])];
  while (part.next !== null) {
    const from = part.next;
    part = await untilAnswered(() => api.sandboxes.download({ id, stamp, from }));
    parts.push(new Blob([fromBase64(part.base64)]));
  }
  if (warnings.length > 0) {
    void showDialog((close) => (
      <Dialog title="The download is not encrypted" size="md" onClose={close}>
        {warnings.map((warning) => (
          <p key={warning} className="wrap-anywhere">
            {warning}
          </p>
        ))}
      </Dialog>
    ));
  }
  return new File(parts, fileName, { type: 'application/gzip' });
}

export const downloadWork = ({ id }: Session) => download('the work', () => fetchWork(id));
