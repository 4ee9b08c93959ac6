// The legacy build is the one that also runs in browsers more than a few months old.
import { GlobalWorkerOptions, getDocument } from 'pdfjs-dist/legacy/build/pdf.mjs';
// oxlint-disable-next-line import/default -- the build makes it an address
import workerUrl from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url';

GlobalWorkerOptions.workerSrc = workerUrl;

/** Character maps, and the two standard fonts that a system has no stand-in for. */
const DATA_URLS = import.meta.glob<string>(
  [
    '../../../../../node_modules/pdfjs-dist/cmaps/*',
    '../../../../../node_modules/pdfjs-dist/standard_fonts/{FoxitSymbol.pfb,FoxitDingbats.pfb,LICENSE_FOXIT}',
  ],
  { eager: true, exhaustive: true, query: '?url', import: 'default' },
);

/** The build renames files, so pdf.js cannot find them by a folder. */
class BuiltData {
  async fetch({ filename }: { filename: string }): Promise<Uint8Array> {
    const [, url] = Object.entries(DATA_URLS).find(([path]) => path.endsWith(`/${filename}`)) ?? [];
    if (url === undefined) throw new Error(`${filename} is not in the build`);
    return new Uint8Array(await (await fetch(url)).arrayBuffer());
  }
}

export const loadPdf = (data: ArrayBuffer) =>
  getDocument({
    data,
    // The content security policy does not allow WebAssembly.
    useWasm: false,
    useWorkerFetch: false,
    BinaryDataFactory: BuiltData,
    // Where vite.config.ts emits the image decoders.
    wasmUrl: '/',
  });
