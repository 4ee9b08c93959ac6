import { randomUUID } from 'node:crypto';
import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { attachments, database, paths } from '../../../test/rig/workplace.ts';

test('only old uploads that nothing refers to are deleted', async () => {
  const upload = (id: string) => attachments.add(id, 'a.txt', 'text/plain', btoa('content'));
  const [unsent, ...retained] = Array.from({ length: 5 }, () => randomUUID());
  for (const id of [unsent, ...retained]) {
    await upload(id);
    utimesSync(join(paths.attachments, id, 'a.txt'), 0, 0);
  }
  const [sent, forked, inSandbox, uploadedAgain] = retained;
  database.run(
    `INSERT INTO messages (id, session_id, kind, state, attachments, text)
     VALUES ('message', 'session', 'prompt', 'delivered', ?, '')`,
    JSON.stringify([{ id: sent }]),
  );
  const item = JSON.stringify({ attachments: [{ id: forked }] });
  database.run("INSERT INTO journal VALUES ('fork', 0, 'item', NULL, 0, ?, NULL)", item);
  const record = JSON.stringify({ sandbox: { source: { files: [{ attachmentId: inSandbox }] } } });
  database.run("INSERT INTO sessions VALUES ('cloud', NULL, ?)", record);
  await upload(uploadedAgain);

  attachments.removeUnsent();
  expect(readdirSync(paths.attachments).sort()).toEqual(retained.sort());
  expect(() => attachments.get(unsent)).toThrow('There is no attachment');
});
