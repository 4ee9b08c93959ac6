import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import tailwind from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig, type Plugin } from 'vite';

/** Has V8 compile the first screen's code as it arrives, not under the user's first clicks. */
const compileOnLoad: Plugin = {
  name: 'compile-on-load',
  generateBundle: {
    // The hint counts only on the first line, where Vite also puts something.
    order: 'post',
    handler(_, files) {
      for (const file of Object.values(files)) {
        if (file.type !== 'chunk' || file.name !== 'app') continue;
        file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
      }
    },
  },
};

/** pdf.js imports these by their own names, so they cannot be hashed assets. */
const pdfImageDecoders: Plugin = {
  name: 'pdf-image-decoders',
  generateBundle() {
    for (const fileName of ['jbig2_nowasm_fallback.js', 'openjpeg_nowasm_fallback.js']) {
      const source = readFileSync(new URL(import.meta.resolve(`pdfjs-dist/wasm/${fileName}`)));
      this.emitFile({ type: 'asset', fileName, source });
    }
  },
};

export default defineConfig({
  root: join(import.meta.dirname, 'src/web'),
  plugins: [react(), tailwind(), compileOnLoad, pdfImageDecoders],
  worker: { format: 'es' },
  build: {
    target: 'es2024',
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    // One file for all that the first screen needs; it is smaller, and quicker to fetch.
    rolldownOptions: {
      output: { codeSplitting: { groups: [{ name: 'app', tags: ['$initial'] }] } },
    },
    // The large ones are grammars, each fetched only for code in its language.
    chunkSizeWarningLimit: 1000,
    license: { fileName: 'licenses.md' },
  },
});
