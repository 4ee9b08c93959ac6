import { ShieldQuestionMark, TriangleAlert } from 'lucide-react';
import { useId, useMemo } from 'react';
import { plural } from '../../../core/format.ts';
import { revealHidden } from '../../../core/hidden-characters.ts';
import { Button } from '../../ui/Button.tsx';
import { formatKeys } from '../../ui/keys.ts';
import { useCommands } from '../palette/commands.ts';
import { isOwner } from '../sign-in/role.ts';
import { cardFor } from '../tools/registry.ts';
import { ToolInput } from '../tools/ToolInput.tsx';
import { Card } from './Card.tsx';
import { DenyFooter } from './Remark.tsx';
import { useRemark } from './use-remark.ts';
import { ALLOW_KEYS, DENY_KEYS, type FormProps, useSettle } from './use-settle.ts';

function SavedRules({ id, rules }: { id: string; rules: string[] }) {
  return (
    <p
      id={id}
      // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a rule can be a whole script
      tabIndex={0}
      className="max-h-17 overflow-y-auto text-xs leading-5 text-muted wrap-anywhere max-md:max-h-12"
    >
      Always allow saves {rules.length === 1 ? 'the rule' : 'the rules'}
      {rules.map((rule) => (
        <span key={rule}>
          {' '}
          <code className="rounded bg-hover px-1 py-0.5 whitespace-pre-wrap text-ink">{rule}</code>
        </span>
      ))}
    </p>
  );
}

export function PermissionForm(props: FormProps) {
  const { request } = props;
  const settler = useSettle(props);
  const remark = useRemark(props, settler);
  const rulesId = useId();
  const input = useMemo(() => revealHidden(request.input), [request.input]);
  const { tool, reason, ...shown } = revealHidden({ ...request, input: null }).shown;
  // A saved rule would reach every session in the folder.
  const rules = isOwner() ? shown.rules : [];

  const { defaultToNo } = request;
  const allowKeys = defaultToNo ? undefined : ALLOW_KEYS;
  const allow = () => settler.settle({ type: 'allow' });
  const allowAlways = () => settler.settle({ type: 'allow', always: true });
  const commands = [
    { id: 'allow', title: `Allow ${tool}`, keys: allowKeys, run: allow },
    { id: 'deny', title: `Deny ${tool}`, keys: DENY_KEYS, run: remark.deny },
    ...(rules.length > 0
      ? [{ id: 'always', title: `Always allow ${rules.join(', ')}`, run: allowAlways }]
      : []),
  ];
  useCommands(
    commands.map((one) => ({
      ...one,
      id: `${request.id}.${one.id}`,
      group: 'Request',
      forRemote: true,
    })),
  );

  const footer = (
    <DenyFooter placeholder="Reason, if you deny" remark={remark} isDefault={defaultToNo}>
      {rules.length > 0 && (
        <Button aria-describedby={rulesId} onClick={() => void allowAlways()}>
          Always allow
        </Button>
      )}
      <Button
        variant={defaultToNo ? undefined : 'primary'}
        title={allowKeys && formatKeys(allowKeys)}
        onClick={() => void allow()}
      >
        Allow
      </Button>
    </DenyFooter>
  );

  return (
    <Card
      {...props}
      icon={ShieldQuestionMark}
      title={`Claude wants to use ${cardFor(request.tool).title ?? tool}`}
      settler={settler}
      footer={
        <>
          {rules.length > 0 && <SavedRules id={rulesId} rules={rules} />}
          {footer}
        </>
      }
    >
      {input.count > 0 && (
        <p className="flex items-start gap-2 text-danger">
          <TriangleAlert aria-hidden size={15} className="mt-0.5" />
          This input has {plural(input.count, 'invisible character')}, shown as ⟨U+…⟩.
        </p>
      )}
      {reason && <p className="text-muted wrap-anywhere">{reason}</p>}
      <div className="rounded-lg border border-line bg-sunken">
        <ToolInput name={request.tool} input={input.shown} />
      </div>
    </Card>
  );
}
