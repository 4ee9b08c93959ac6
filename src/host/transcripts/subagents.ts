import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { namesIn } from '../../node/files.ts';
import { parseLine } from './lines.ts';
import { sideFolderOf } from './locate.ts';

export const subagentFolder = (transcript: string) => join(sideFolderOf(transcript), 'subagents');

/** Finds the transcript of the subagent that a tool call started. */
export class SubagentFiles {
  readonly #transcript: string;
  #byToolId: Promise<Map<unknown, string>> | undefined;

  constructor(transcript: string) {
    this.#transcript = transcript;
  }

  /** `agentId` is known once the call has a result. */
  async find(toolId: string, agentId: string | undefined): Promise<string | undefined> {
    if (agentId !== undefined && /^[\w@-]+$/.test(agentId)) {
      // Older versions kept it beside the session's own file.
      const folders = [subagentFolder(this.#transcript), dirname(this.#transcript)];
      return folders.map((folder) => join(folder, `agent-${agentId}.jsonl`)).find(existsSync);
    }
    this.#byToolId ??= this.#readLinks();
    return (await this.#byToolId).get(toolId);
  }

  all(): string[] {
    const folders = [subagentFolder(this.#transcript), dirname(this.#transcript)];
    const files = [];
    for (const folder of folders) {
      const names = namesIn(folder).filter((name) => /^agent-.*\.jsonl$/.test(name));
      files.push(...names.map((name) => join(folder, name)));
    }
    return files;
  }

  async #readLinks(): Promise<Map<unknown, string>> {
    const folder = subagentFolder(this.#transcript);
    const links = new Map<unknown, string>();
    for (const name of namesIn(folder)) {
      const file = join(folder, name.replace(/\.meta\.json$/, '.jsonl'));
      if (!name.endsWith('.meta.json') || !existsSync(file)) continue;
      const meta = parseLine(await readFile(join(folder, name))) as { toolUseId?: string };
      links.set(meta?.toolUseId, file);
    }
    return links;
  }
}
