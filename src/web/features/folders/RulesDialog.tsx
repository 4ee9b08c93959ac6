import { useCallback } from 'react';
import type { Rule } from '../../../contract/folders.ts';
import { api, requireConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { type Close, showDialog } from '../../ui/dialogs.ts';
import { useAnswer } from '../../ui/use-answer.ts';

const BEHAVIORS: Record<Rule['behavior'], { word: string; colours: string }> = {
  allow: { word: 'Allow', colours: 'bg-ok-wash text-ok' },
  ask: { word: 'Ask', colours: 'bg-hover text-muted' },
  deny: { word: 'Deny', colours: 'bg-danger-wash text-danger' },
};

const SOURCES: Record<Rule['source'], string> = {
  local: 'Yours, in this folder',
  project: 'Shared with the project',
  user: 'Yours, in every folder',
  managed: 'Set by your organisation',
};

function RuleRow({ rule, onRevoke }: { rule: Rule; onRevoke: () => void }) {
  const { word, colours } = BEHAVIORS[rule.behavior];
  return (
    <li className="flex items-center gap-3 px-3 py-2">
      <span className={cx('w-12 shrink-0 rounded py-0.5 text-center text-xs', colours)}>
        {word}
      </span>
      <div className="min-w-0 flex-1 text-xs">
        <code className="font-mono wrap-anywhere">{rule.rule}</code>
        <p className="mt-0.5 text-muted" title={rule.file ?? undefined}>
          {SOURCES[rule.source]}
        </p>
      </div>
      {rule.source !== 'managed' && (
        <Button size="sm" aria-label={`Revoke ${rule.rule}`} onClick={onRevoke}>
          Revoke
        </Button>
      )}
    </li>
  );
}

function RulesDialog({ host, cwd, close }: { host?: string; cwd: string; close: Close }) {
  const rules = useAnswer(useCallback(() => api.folders.rules({ host, cwd }), [host, cwd]));

  async function revoke({ rule, behavior, source }: Rule): Promise<void> {
    requireConnection();
    await api.folders.revokeRule({ host, cwd, rule, behavior, source }).finally(rules.reload);
  }

  return (
    <Dialog title="Permission rules" description={`The rules that hold in ${cwd}`} onClose={close}>
      {rules.value?.length ? (
        <ul className="divide-y divide-line rounded-lg border border-line">
          {rules.value.map((rule, index) => (
            <RuleRow
              key={`${index} ${rule.rule}`}
              rule={rule}
              onRevoke={() => attempt(() => revoke(rule))}
            />
          ))}
        </ul>
      ) : (
        <output className={cx('block py-4', rules.error ? 'text-danger' : 'text-muted')}>
          {rules.error ??
            (rules.value ? 'No saved rules. “Always allow” on a request adds one.' : 'Loading…')}
        </output>
      )}
    </Dialog>
  );
}

export const showRules = (host: string | undefined, cwd: string) =>
  showDialog((close) => <RulesDialog host={host} cwd={cwd} close={close} />);
