import type { ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import { fieldClass } from '../../ui/field.ts';
import { formatKeys } from '../../ui/keys.ts';
import { isSubmitKey } from '../composer/enter.ts';
import { Actions } from './Card.tsx';
import type { useRemark } from './use-remark.ts';
import { DENY_KEYS } from './use-settle.ts';

interface Props {
  label: string;
  placeholder: string;
  remark: ReturnType<typeof useRemark>;
}

export function Remark({ label, placeholder, remark }: Props) {
  return (
    <textarea
      aria-label={label}
      placeholder={placeholder}
      rows={1}
      className={cx(fieldClass, 'field-sizing-content max-h-24 min-w-0 resize-none')}
      value={remark.text}
      onChange={(event) => remark.change(event.target.value)}
      onKeyDown={(event) => {
        if (!isSubmitKey(event)) return;
        event.preventDefault();
        if (remark.text.trim()) void remark.deny();
      }}
    />
  );
}

interface FooterProps extends Omit<Props, 'label'> {
  /** Deny is the primary button. */
  isDefault?: boolean;
  children: ReactNode;
}

/** Deny with its reason, and `children`, the ways to say yes. */
export function DenyFooter({ children, isDefault, ...field }: FooterProps) {
  return (
    <div className="flex gap-2 max-sm:flex-col sm:items-end narrow:flex-col narrow:items-stretch">
      <Remark label="Reason to refuse" {...field} />
      <div className="shrink-0">
        <Actions>
          <Button
            variant={isDefault ? 'primary' : undefined}
            title={formatKeys(DENY_KEYS)}
            onClick={() => void field.remark.deny()}
          >
            Deny
          </Button>
          {children}
        </Actions>
      </div>
    </div>
  );
}
