import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { deliverable, type Mail, readyToReport } from './rules.ts';

const picks = fc.array(fc.nat(), { minLength: 1, maxLength: 25 });

test('any family finishes within its slots, each member reporting once and after its children', async () => {
  await fc.assert(
    fc.property(picks, picks, fc.integer({ min: 1, max: 4 }), (parents, order, atOnce) => {
      const parentOf = parents.map((pick, index) => `${(pick % (index + 1)) - 1}`);
      const members = [];
      const reported: string[] = [];
      let mail: Mail[] = [];
      function startChildren(parentId: string) {
        for (const id of parentOf.flatMap((each, index) => (each === parentId ? `${index}` : []))) {
          if (members.some((member) => member.id === id)) continue;
          members.push({ id, parentId, isActive: false, owes: true });
          mail.push({ to: id, kind: 'brief', senderId: parentId });
        }
      }
      startChildren('-1');
      for (let step = 0; ; step++) {
        for (const member of readyToReport(members, mail)) {
          const children = parentOf.flatMap((each, index) =>
            each === member.id ? `${index}` : [],
          );
          expect(reported).toEqual(expect.arrayContaining(children));
          member.owes = false;
          reported.push(member.id);
          mail.push({ to: member.parentId, kind: 'report', senderId: member.id });
        }
        const capped = deliverable(members, mail, { atOnce, held: 'spend-cap' });
        expect(capped).toEqual(mail.filter(({ to }) => to === '-1'));
        const due = deliverable(members, mail, { atOnce, held: null });
        mail = mail.filter((each) => !due.includes(each));
        for (const member of members) member.isActive ||= due.some(({ to }) => to === member.id);
        const active = members.filter(({ isActive }) => isActive);
        expect(active.length).toBeLessThanOrEqual(atOnce);
        if (active.length === 0) break;
        const next = active[order[step % order.length] % active.length];
        startChildren(next.id);
        next.isActive = false;
      }
      expect(mail).toEqual([]);
      expect(reported.sort()).toEqual(parents.map((_, index) => `${index}`).sort());
    }),
  );
});
