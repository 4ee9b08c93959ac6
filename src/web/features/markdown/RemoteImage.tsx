import { ImageIcon } from 'lucide-react';
import { useState } from 'react';
import { Button } from '../../ui/Button.tsx';

/** Fetching an image tells its server what the address holds, so only a click does it. */
export function RemoteImage({ url, alt }: { url: URL; alt: string }) {
  const [state, setState] = useState<'unasked' | 'asked' | 'failed'>('unasked');
  if (state === 'asked') {
    return (
      <img
        src={url.href}
        alt={alt}
        referrerPolicy="no-referrer"
        className="max-w-full rounded-md"
        onError={() => setState('failed')}
      />
    );
  }
  return (
    <Button size="sm" title={url.href} className="max-w-full" onClick={() => setState('asked')}>
      <ImageIcon aria-hidden size={14} className="shrink-0" />
      <span className="truncate">
        {state === 'failed' ? 'Could not load. Retry' : 'Load'} image from {url.host}
        {alt && `: ${alt}`}
      </span>
    </Button>
  );
}
