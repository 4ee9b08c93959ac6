import { Check, Copy } from 'lucide-react';
import { useEffect, useState } from 'react';
import { attempt } from './action.ts';
import { IconButton } from './Button.tsx';

const CONFIRM_MS = 1500;

interface Props {
  label: string;
  text: string | (() => string | Promise<string>);
  className?: string;
}

export function CopyButton({ label, text, className }: Props) {
  const [copied, setCopied] = useState(false);

  useEffect(() => {
    if (!copied) return undefined;
    const timer = setTimeout(() => setCopied(false), CONFIRM_MS);
    return () => clearTimeout(timer);
  }, [copied]);

  async function copy(): Promise<void> {
    await navigator.clipboard.writeText(typeof text === 'string' ? text : await text());
    setCopied(true);
  }

  return (
    <IconButton
      label={label}
      title={copied ? 'Copied' : label}
      icon={copied ? Check : Copy}
      className={className}
      onClick={() => attempt(copy)}
    />
  );
}
