import { useEffect, useEffectEvent, useRef, useState } from 'react';

/** All but navigating the top window. The frame's origin is never Ropewalk's. */
const SANDBOX = [
  'allow-scripts',
  'allow-same-origin',
  'allow-forms',
  'allow-modals',
  'allow-popups',
  'allow-downloads',
  'allow-pointer-lock',
].join(' ');

interface Props {
  origin: string;
  /** Where it starts. A new `visit` loads it anew. */
  url: string;
  visit: number;
  /** In CSS pixels, scaled down if the pane is narrower; by default the pane's own. */
  width: number | undefined;
  onNavigate: (path: string) => void;
}

export function PreviewFrame({ origin, url, visit, width, onNavigate }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const frame = useRef<HTMLIFrameElement>(null);
  const [room, setRoom] = useState(Infinity);

  const onMessage = useEffectEvent((event: MessageEvent<{ previewPath?: unknown } | null>) => {
    if (event.source !== frame.current?.contentWindow || event.origin !== origin) return;
    const reported = event.data?.previewPath;
    if (typeof reported === 'string' && reported.startsWith('/')) onNavigate(reported);
  });

  useEffect(() => {
    const listener = (event: MessageEvent) => onMessage(event);
    const sizes = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width || Infinity));
    window.addEventListener('message', listener);
    if (box.current) sizes.observe(box.current);
    return () => {
      window.removeEventListener('message', listener);
      sizes.disconnect();
    };
  }, []);

  const scale = width ? Math.min(room / width, 1) : 1;
  return (
    <div ref={box} className="relative min-h-0 flex-1 overflow-hidden bg-sunken">
      <iframe
        key={visit}
        ref={frame}
        title="Preview"
        src={url}
        sandbox={SANDBOX}
        allow="clipboard-write; fullscreen"
        // A page without a background of its own expects the browser's, which is white.
        className="absolute left-1/2 origin-top -translate-x-1/2 bg-[Canvas] scheme-light ring-1 ring-line"
        style={{ width: width ?? '100%', height: `${100 / scale}%`, scale }}
      />
    </div>
  );
}
