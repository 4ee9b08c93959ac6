import { useVirtualizer } from '@tanstack/react-virtual';
import { FileX, ZoomIn, ZoomOut } from 'lucide-react';
import type { PDFDocumentProxy } from 'pdfjs-dist/legacy/build/pdf.mjs';
import { useEffect, useRef, useState } from 'react';
import { messageOf } from '../../../../core/format.ts';
import { IconButton } from '../../../ui/Button.tsx';
import { Loading, Message } from '../Message.tsx';
import type { PreviewProps } from './kinds.ts';
import { PdfPage } from './PdfPage.tsx';
import { loadPdf } from './pdf.ts';

const GAP = 12;
const WIDEST_FIT = 960;
const ZOOM = { least: 0.5, most: 3, step: 0.25 };

interface Loaded {
  pdf: PDFDocumentProxy;
  /** Of the first page. */
  aspectRatio: number;
}

function Pages({ pdf, aspectRatio }: Loaded) {
  const box = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  const [zoom, setZoom] = useState(1);
  const width = Math.round(Math.min(room - 2 * GAP, WIDEST_FIT) * zoom);

  useEffect(() => {
    const observer = new ResizeObserver(() => setRoom(box.current?.clientWidth ?? 0));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  // oxlint-disable-next-line react/incompatible-library -- nothing here memoises what it returns
  const list = useVirtualizer({
    count: width > 0 ? pdf.numPages : 0,
    getScrollElement: () => box.current,
    estimateSize: () => width / aspectRatio,
    gap: GAP,
    paddingStart: GAP,
    paddingEnd: GAP,
  });
  const middle = (list.scrollOffset ?? 0) + (list.scrollRect?.height ?? 0) / 2;

  return (
    <>
      <div
        ref={box}
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls
        tabIndex={0}
        className="min-h-0 flex-1 overflow-auto overflow-y-scroll bg-sunken -outline-offset-2"
      >
        <div
          className="relative"
          style={{ height: list.getTotalSize(), minWidth: width + 2 * GAP }}
        >
          {list.getVirtualItems().map(({ index, start }) => (
            <div
              key={index}
              ref={list.measureElement}
              data-index={index}
              className="absolute w-full"
              style={{ top: start }}
            >
              <PdfPage {...{ pdf, width, aspectRatio }} number={index + 1} />
            </div>
          ))}
        </div>
      </div>
      <div className="flex items-center border-t border-line pr-1 pl-3 text-xs text-muted">
        <p className="flex-1">
          Page {(list.getVirtualItemForOffset(middle)?.index ?? 0) + 1} of {pdf.numPages}
        </p>
        <IconButton
          data-repeatable
          label="Smaller"
          icon={ZoomOut}
          disabled={zoom <= ZOOM.least}
          onClick={() => setZoom(zoom - ZOOM.step)}
        />
        <IconButton
          data-repeatable
          label="Larger"
          icon={ZoomIn}
          disabled={zoom >= ZOOM.most}
          onClick={() => setZoom(zoom + ZOOM.step)}
        />
      </div>
    </>
  );
}

const whyNot = (error: unknown) =>
  error instanceof Error && error.name === 'PasswordException'
    ? 'It needs a password. Download it to open it.'
    : messageOf(error);

export default function PdfPreview({ content }: PreviewProps) {
  const [state, setState] = useState<Loaded | { error: string }>();

  useEffect(() => {
    let isCurrent = true;
    const loading = content.arrayBuffer().then(loadPdf);
    async function load(): Promise<Loaded> {
      const pdf = await (await loading).promise;
      const { width, height } = (await pdf.getPage(1)).getViewport({ scale: 1 });
      return { pdf, aspectRatio: width / height };
    }
    load().then(
      (loaded) => isCurrent && setState(loaded),
      (error: unknown) => isCurrent && setState({ error: whyNot(error) }),
    );
    return () => {
      isCurrent = false;
      loading.then((task) => task.destroy()).catch(() => {});
    };
  }, [content]);

  if (!state) return <Loading />;
  if ('pdf' in state) return <Pages {...state} />;
  return (
    <Message icon={FileX} title="This PDF cannot be shown">
      {state.error}
    </Message>
  );
}
