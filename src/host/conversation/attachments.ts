import { rmSync } from 'node:fs';
import { mkdir, readFile, rm, utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Attachment } from '../../contract/items.ts';
import { attachmentProblem, LIMITS } from '../../contract/limits.ts';
import { DAY_MS } from '../../core/format.ts';
import type { Block, Content } from '../../core/timeline/record.ts';
import type { Database } from '../../node/database.ts';
import { badRequest, notFound } from '../../node/errors.ts';
import { statOf } from '../../node/files.ts';
import { paths } from '../../node/paths.ts';

/** The model sees these directly. It reads any other file from the disk. */
const IMAGE_TYPES = new Set(['image/png', 'image/jpeg', 'image/gif', 'image/webp']);

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;

export function attachmentPath({ id, name }: Attachment): string {
  const safeName = name.replace(/[^\p{L}\p{M}\p{N} ._-]|^\.+$/gu, '_').slice(-60);
  return join(paths.attachments, id, safeName);
}

/** Files that the user sends with a message. */
export class Attachments {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add(id: string, name: string, mediaType: string, base64: string): Promise<Attachment> {
    const known = this.#find(id);
    if (known) {
      // A repeated upload restarts the period after which `removeUnsent` deletes it.
      await utimes(attachmentPath(known), new Date(), new Date()).catch(() => {});
      return known;
    }
    const content = Buffer.from(base64, 'base64');
    const problem = attachmentProblem(name, content.length);
    if (problem) throw badRequest(problem);
    const attachment = { id, name, mediaType, bytes: content.length };
    const path = attachmentPath(attachment);
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, content, { mode: 0o600, flush: true }).catch(async (error: unknown) => {
      await rm(path, { force: true });
      throw error;
    });
    const sql = 'INSERT OR IGNORE INTO attachments VALUES (?, ?, ?, ?)';
    this.#db.run(sql, id, name, mediaType, content.length);
    return attachment;
  }

  get(id: string): Attachment {
    const attachment = this.#find(id);
    if (!attachment) throw notFound(`There is no attachment ${id}. Attach the file again.`);
    return attachment;
  }

  read(attachment: Attachment): Promise<string> {
    return readFile(attachmentPath(attachment), 'base64');
  }

  /** Where those of a conversation lie, oldest first. A fork has its messages in its journal. */
  pathsIn(sessionId: string): string[] {
    const sent = this.#db.all<{ attachment: string }>(
      `SELECT value AS attachment FROM messages, json_each(attachments)
       WHERE (session_id = ?1 AND state = 'delivered')
       OR messages.id IN (SELECT id FROM journal WHERE session_id = ?1) ORDER BY position`,
      sessionId,
    );
    return sent.map(({ attachment }) => attachmentPath(JSON.parse(attachment) as Attachment));
  }

  /** Those sent in a session, unless a fork of it shows them too. */
  async removeOf(sessionId: string): Promise<void> {
    const unshared = this.#db.all<{ id: string }>(
      `SELECT value ->> 'id' AS id FROM messages, json_each(attachments) WHERE session_id = ?1
       AND NOT EXISTS (SELECT 1 FROM journal WHERE journal.id = messages.id AND session_id != ?1)`,
      sessionId,
    );
    for (const { id } of unshared) await this.remove(id);
  }

  /** Deletes old uploads that nothing refers to. Synchronous, so that no message takes one meanwhile. */
  removeUnsent(): void {
    const expiry = Date.now() - LIMITS.unsentFileDays * DAY_MS;
    const candidates = this.#db.all<Attachment>(
      `SELECT id, name FROM attachments
       WHERE id NOT IN (SELECT value ->> 'id' FROM messages, json_each(attachments))`,
    );
    const expired = candidates.filter(
      (attachment) => (statOf(attachmentPath(attachment))?.mtimeMs ?? Infinity) < expiry,
    );
    if (expired.length === 0) return;
    // A sandbox's uploads are in its session's record, and a fork's attachments in its journal.
    const referencing = this.#db.iterate<{ json: string }>(
      `SELECT record AS json FROM sessions UNION ALL SELECT record FROM trash
       UNION ALL SELECT item -> 'attachments' FROM journal WHERE item -> 'attachments' IS NOT NULL`,
    );
    const unsentIds = new Set(expired.map(({ id }) => id));
    for (const { json } of referencing) {
      for (const [id] of json.matchAll(UUID)) unsentIds.delete(id);
    }
    for (const id of unsentIds) {
      rmSync(join(paths.attachments, id), { recursive: true, force: true });
      this.#db.run('DELETE FROM attachments WHERE id = ?', id);
    }
  }

  async remove(id: string): Promise<void> {
    await rm(join(paths.attachments, id), { recursive: true, force: true });
    this.#db.run('DELETE FROM attachments WHERE id = ?', id);
  }

  /** A message as Claude Code takes it. The text comes last, where it looks for a command. */
  async toContent(
    text: string,
    attachments: Attachment[],
    pathFor = attachmentPath,
  ): Promise<Content> {
    if (attachments.length === 0) return text;
    const blocks: Block[] = [];
    for (const attachment of attachments) {
      const note = `The user attached the file ${JSON.stringify(pathFor(attachment))}.`;
      blocks.push({ type: 'text', text: `<system-reminder>${note}</system-reminder>` });
      if (!IMAGE_TYPES.has(attachment.mediaType)) continue;
      const data = await this.read(attachment).catch(() => undefined);
      const source = { type: 'base64', media_type: attachment.mediaType, data };
      if (data) blocks.push({ type: 'image', source });
    }
    return text.trim() ? [...blocks, { type: 'text', text }] : blocks;
  }

  #find(id: string): Attachment | undefined {
    const sql = 'SELECT id, name, media_type AS mediaType, bytes FROM attachments WHERE id = ?';
    const row = this.#db.get<Attachment>(sql, id);
    return row && { ...row };
  }
}
