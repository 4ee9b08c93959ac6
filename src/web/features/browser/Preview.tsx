import { ExternalLink, Monitor, RotateCw, Smartphone } from 'lucide-react';
import { type SubmitEvent, useEffect, useState } from 'react';
import { untilAnswered } from '../../../client/retry.ts';
import type { DevServer } from '../../../contract/previews.ts';
import { PREVIEW_KEY_PARAMETER } from '../../../contract/wire.ts';
import { messageOf } from '../../../core/format.ts';
import { setPreviewKey } from '../../../core/preview-key.ts';
import { api, useConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { IconButton } from '../../ui/Button.tsx';
import { cx } from '../../ui/cx.ts';
import type { ToolPaneProps } from '../layout/pane-kinds.ts';
import { useCommands } from '../palette/commands.ts';
import { pathOf } from './address.ts';
import { PreviewFrame } from './PreviewFrame.tsx';

/** The previewed page chooses its path, and must not be able to make the layout too large to save. */
const LONGEST_SAVED_PATH = 1000;

const WIDTHS = [
  { id: 'phone', title: 'Phone width', icon: Smartphone, pixels: 390 },
  { id: 'desktop', title: 'Desktop width', icon: Monitor, pixels: 1280 },
];

/** Asked for again on each connection, since a hub that has restarted has no listener yet. */
function useOrigin(id: string, name: string) {
  const isConnected = useConnection(({ state }) => state === 'open');
  const [outcome, setOutcome] = useState<{
    origin?: string;
    accessKey?: string | null;
    error?: string;
  }>({});
  useEffect(() => {
    if (!isConnected) return;
    untilAnswered(() => api.previews.open({ id, name })).then(
      ({ url }) => {
        // Under the page's own name it is of the same site, without which its cookies are blocked.
        const hostname = location.hostname === 'localhost' ? 'localhost' : '127.0.0.1';
        const { port, searchParams } = new URL(url);
        const accessKey = searchParams.get(PREVIEW_KEY_PARAMETER);
        setOutcome({ origin: `http://${hostname}:${port}`, accessKey });
      },
      (error: unknown) => setOutcome({ error: messageOf(error) }),
    );
  }, [id, name, isConnected]);
  return outcome;
}

interface Props extends Pick<ToolPaneProps, 'params' | 'setParams'> {
  id: string;
  server: DevServer;
}

/** A running server's pages, under an address bar. */
export function Preview({ id, server, params, setParams }: Props) {
  const { origin, accessKey, error } = useOrigin(id, server.name);
  const saved = params.server === server.name && params.path?.startsWith('/') && params.path;
  const [path, setPath] = useState(saved || server.path);
  const [loaded, setLoaded] = useState({ path, visit: 0 });
  const [typed, setTyped] = useState<string>();

  function noteAddress(next: string): void {
    setPath(next);
    const kept = next.length <= LONGEST_SAVED_PATH ? next : undefined;
    if (next !== path) setParams({ server: server.name, path: kept });
  }

  function load(next: string): void {
    noteAddress(next);
    setTyped(undefined);
    setLoaded({ path: next, visit: loaded.visit + 1 });
  }

  function onSubmit(event: SubmitEvent): void {
    event.preventDefault();
    const ports = [server.port ?? 0, Number(origin?.split(':').at(-1))];
    attempt(() => load(pathOf(typed ?? path, ports)));
  }

  const createUrl = (pagePath: string) => setPreviewKey(`${origin}${pagePath}`, accessKey);
  const reload = () => load(path);
  const openTab = () => origin && window.open(createUrl(path), '_blank', 'noopener');
  const toggle = (width: string) =>
    setParams({ width: params.width === width ? undefined : width });
  useCommands([
    { id: 'preview.reload', title: 'Reload the preview', icon: RotateCw, run: reload },
    { id: 'preview.tab', title: 'Open the preview in a new tab', icon: ExternalLink, run: openTab },
    ...WIDTHS.map(({ id: width, title, icon }) => ({
      id: `preview.${width}`,
      title: `Preview: ${title}`,
      icon,
      run: () => toggle(width),
    })),
  ]);

  return (
    <>
      <form
        onSubmit={onSubmit}
        className="flex items-center gap-1 border-b border-line px-1.5 py-1"
      >
        <IconButton label="Reload" icon={RotateCw} onClick={reload} />
        <input
          aria-label="Address"
          inputMode="url"
          autoCapitalize="off"
          spellCheck={false}
          className={cx(
            'h-7 min-w-0 flex-1 rounded-md bg-sunken px-2 font-mono text-xs',
            '-outline-offset-1 touch:h-10 touch:text-[1rem]',
          )}
          value={typed ?? path}
          onChange={(event) => setTyped(event.target.value)}
          onFocus={(event) => event.target.select()}
          onBlur={() => setTyped(undefined)}
        />
        {WIDTHS.map(({ id: width, title, icon }) => (
          <IconButton
            key={width}
            label={title}
            icon={icon}
            aria-pressed={params.width === width}
            className="aria-pressed:bg-selected aria-pressed:text-ink"
            onClick={() => toggle(width)}
          />
        ))}
        <IconButton label="Open in a new tab" icon={ExternalLink} onClick={openTab} />
      </form>
      {origin ? (
        <PreviewFrame
          origin={origin}
          url={createUrl(loaded.path)}
          visit={loaded.visit}
          width={WIDTHS.find((each) => each.id === params.width)?.pixels}
          onNavigate={noteAddress}
        />
      ) : (
        <output className={cx('m-auto p-4 text-sm', error ? 'text-danger' : 'text-muted')}>
          {error ?? 'Opening the preview…'}
        </output>
      )}
    </>
  );
}
