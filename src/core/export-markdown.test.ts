import * as fc from 'fast-check';
import { lexer } from 'marked';
import { expect, test } from 'vitest';
import { exportMarkdown } from './export-markdown.ts';
import { toolItem } from './timeline/make-item.ts';

test("neither a tool's text nor a cut-off answer swallows what follows", async () => {
  const text = fc
    .array(fc.constantFrom('```', '````js', '~~~', 'word', ''))
    .map((lines) => lines.join('\n'));
  await fc.assert(
    fc.property(text, text, (answer, command) => {
      const items: any = [
        { id: 'a', kind: 'assistant', text: answer },
        toolItem('b', 0, 'Bash', { command }),
        { id: 'c', kind: 'user', text: 'next' },
      ];
      const { markdown, fileName } = exportMarkdown({ title: '../<b>é', cwd: '/x' } as any, items);
      const headings = lexer(markdown).flatMap((token) =>
        token.type === 'heading' ? token.text : [],
      );
      expect(headings.slice(1)).toEqual(['Claude', 'You']);
      expect(fileName).toBe('b é.md');
    }),
  );
});
