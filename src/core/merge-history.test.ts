import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergePages } from './merge-history.ts';

test("paging gives every host's hits once, newest first", async () => {
  const times = fc.array(fc.nat(20), { maxLength: 12 }).map((all) => all.sort((a, b) => b - a));
  await fc.assert(
    fc.property(fc.array(times, { maxLength: 4 }), fc.integer({ min: 1, max: 5 }), (all, limit) => {
      function pageOf(host: string, before: string): any {
        const [own, start] = [all[Number(host)], Number(before)];
        const hits = own.map((at, index) => ({ at, itemId: `${host} ${index}` }));
        const shown = hits.slice(start, start + limit);
        const next = start + limit < own.length ? String(start + limit) : null;
        return { hits: shown, next, cursors: shown.map((_, index) => String(start + index + 1)) };
      }
      const seen: any[] = [];
      let positions: Map<string, string> | null = new Map(all.map((_, host) => [`${host}`, '']));
      while (positions) {
        const pages = [...positions].map(([host, at]) => [host, pageOf(host, at)] as const);
        const page = mergePages(positions, new Map(pages), limit);
        seen.push(...page.hits.map(({ hit }) => hit));
        positions = page.positions;
      }
      expect(seen.map(({ at }) => at)).toEqual(all.flat().sort((a, b) => b - a));
      expect(new Set(seen.map(({ itemId }) => itemId)).size).toBe(seen.length);
    }),
  );
});
