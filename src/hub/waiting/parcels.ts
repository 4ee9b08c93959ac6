import { randomUUID } from 'node:crypto';
import type { HostClient } from '../../contract/index.ts';
import type { Attachment } from '../../contract/items.ts';
import { attachmentProblem, LIMITS } from '../../contract/limits.ts';
import { DAY_MS } from '../../core/format.ts';
import type { Database } from '../../node/database.ts';
import { badRequest, conflict, isUnavailable } from '../../node/errors.ts';
import type { HostLink } from '../machines/host-link.ts';

type Upload = Parameters<HostClient['messages']['upload']>[0];

/** Files for other machines. The hub knows each by name, and has its content until its host does. */
export class Parcels {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async upload(link: HostLink, upload: Upload): Promise<Attachment> {
    const { attachmentId: id = randomUUID(), name, mediaType, base64 } = upload;
    const attachment = { id, name, mediaType, bytes: Buffer.byteLength(base64, 'base64') };
    const problem = attachmentProblem(name, attachment.bytes);
    if (problem) throw badRequest(problem);
    this.#forgetUnused();
    try {
      await (await link.client()).messages.upload({ ...upload, attachmentId: id });
      this.#keep(link.name, attachment, null);
    } catch (error) {
      if (!isUnavailable(error)) throw error;
      this.#assertRoomFor(attachment);
      this.#keep(link.name, attachment, base64);
    }
    return attachment;
  }

  describe(host: string, id: string): Attachment | undefined {
    const sql = `SELECT id, name, media_type AS mediaType, bytes FROM waiting_files
                 WHERE host = ? AND id = ?`;
    return this.#db.get(sql, host, id);
  }

  /** Undefined once the host has it. */
  contentOf(host: string, id: string) {
    const sql = `SELECT name, media_type AS mediaType, base64 FROM waiting_files
                 WHERE host = ? AND id = ? AND base64 IS NOT NULL`;
    return this.#db.get<Pick<Upload, 'name' | 'mediaType' | 'base64'>>(sql, host, id);
  }

  async handOver(link: HostLink, ids: string[]): Promise<void> {
    for (const attachmentId of ids) {
      const content = this.contentOf(link.name, attachmentId);
      if (!content) continue;
      await (await link.client()).messages.upload({ ...content, attachmentId });
      const sql = 'UPDATE waiting_files SET base64 = NULL WHERE host = ? AND id = ?';
      this.#db.run(sql, link.name, attachmentId);
    }
  }

  #keep(host: string, { id, name, mediaType, bytes }: Attachment, base64: string | null): void {
    const sql = 'INSERT OR IGNORE INTO waiting_files VALUES (?, ?, ?, ?, ?, ?, ?)';
    this.#db.run(sql, host, id, name, mediaType, bytes, Date.now(), base64);
  }

  #assertRoomFor({ bytes }: Attachment): void {
    const sql = 'SELECT total(bytes) AS held FROM waiting_files WHERE typeof(base64) = ?';
    const held = this.#db.get<{ held: number }>(sql, 'text')?.held ?? 0;
    if (held + bytes <= LIMITS.waitingMegabytes * 2 ** 20) return;
    throw conflict(`At most ${LIMITS.waitingMegabytes} MB of files can wait for other machines.`);
  }

  #forgetUnused(): void {
    this.#db.run(
      `DELETE FROM waiting_files WHERE at < ?
       AND NOT EXISTS (SELECT 1 FROM waiting_letters WHERE instr(json, waiting_files.id))`,
      Date.now() - LIMITS.unsentFileDays * DAY_MS,
    );
  }
}
