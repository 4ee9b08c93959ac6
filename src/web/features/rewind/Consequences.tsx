import { CircleStop, Users } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RewindPreview } from '../../../contract/rewinds.ts';
import { oneLine, plural } from '../../../core/format.ts';
import { Notice } from '../../ui/Notice.tsx';
import { FileList } from './FileList.tsx';
import { OverlapList, type OverlapSelection } from './OverlapList.tsx';
import type { Scope } from './scope.ts';

const MAX_LISTED_PATHS = 20;

function Part({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className="flex flex-col gap-1">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      {children}
    </div>
  );
}

function describeConversationEffect({ conversation, message }: RewindPreview): string {
  if (!conversation) return 'It stays as it is.';
  const { promptsRemoved: removed, promptsRestored: restored } = conversation;
  const sentences = [
    restored > 0 && `Brings back ${plural(restored, 'message')} of yours, with what followed.`,
    removed > 0 && `Removes ${plural(removed, 'message')} of yours, with what followed.`,
    message && 'This one goes back into the composer.',
  ];
  return sentences.filter(Boolean).join(' ') || 'It goes back to how it was then.';
}

function Skipped({ skipped }: Pick<RewindPreview, 'skipped'>) {
  if (skipped.length === 0) return null;
  return (
    <ul aria-label="Left as they are" className="text-xs leading-5 text-muted wrap-anywhere">
      {skipped.slice(0, MAX_LISTED_PATHS).map(({ path, reason }) => (
        <li key={path}>
          <code className="text-ink">{path}</code> stays as it is: {reason}
        </li>
      ))}
      {skipped.length > MAX_LISTED_PATHS && (
        <li>And {plural(skipped.length - MAX_LISTED_PATHS, 'other')}.</li>
      )}
    </ul>
  );
}

function FileEffects({ preview, scope, selection }: Omit<Props, 'stopsWork'>) {
  const { files, mergedPaths, overlaps, filesProblem, skipped, warnings } = preview;
  if (filesProblem !== null) return <p className="wrap-anywhere">{filesProblem}</p>;
  if (files.length + overlaps.length > 0 && scope === 'conversation')
    return <p>They stay as they are.</p>;
  return (
    <>
      {files.length + overlaps.length === 0 && <p>No file will change.</p>}
      {files.length > 0 && (
        <>
          <p>{plural(files.length, 'file')} will change. Other edits and commits stay.</p>
          <FileList files={files} mergedPaths={new Set(mergedPaths)} />
        </>
      )}
      {overlaps.length > 0 && <OverlapList overlaps={overlaps} {...selection} />}
      {warnings.map((warning) => (
        <p key={warning} className="text-xs text-muted wrap-anywhere">
          {warning}
        </p>
      ))}
      <Skipped skipped={skipped} />
      <p className="text-xs text-muted">
        Ignored files, such as those in .gitignore, are not covered.
      </p>
    </>
  );
}

function Others({ others }: Pick<RewindPreview, 'others'>) {
  const title = others.length > 1 ? 'Other sessions share' : 'Another session shares';
  return (
    <Notice tone="plain" icon={Users} title={`${title} this folder`}>
      <ul>
        {others.map((other) => (
          <li key={other.id} className="text-ink">
            “{oneLine(other.title, 80)}”{other.isWorking && ', working now'}
          </li>
        ))}
      </ul>
      Edits made there stay, and a notice there names the files that change.
    </Notice>
  );
}

interface Props {
  preview: RewindPreview;
  scope: Scope;
  stopsWork: boolean;
  selection: OverlapSelection;
}

/** What a rewind will do, before it does it. */
export function Consequences({ preview, scope, stopsWork, selection }: Props) {
  return (
    <>
      {stopsWork && (
        <Notice tone="danger" icon={CircleStop} title="This stops the session's work">
          What Claude is doing, also in the background, ends first.
        </Notice>
      )}
      {scope !== 'conversation' && preview.others.length > 0 && <Others others={preview.others} />}
      <Part title="Conversation">
        <p>{scope === 'files' ? 'It stays as it is.' : describeConversationEffect(preview)}</p>
      </Part>
      <Part title="Files">
        <FileEffects preview={preview} scope={scope} selection={selection} />
      </Part>
    </>
  );
}
