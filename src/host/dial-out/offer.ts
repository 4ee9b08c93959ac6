import { isAbsolute } from 'node:path';
import { forbidden, notFound } from '../../node/errors.ts';
import { isInside, truePath } from '../../node/paths.ts';
import { checkoutTopOf, projectRootOf } from '../folders/repository.ts';
import { expandHome } from '../folders/resolve.ts';
import type { Host } from '../host.ts';
import type { SessionRecord } from '../sessions/record.ts';

type Place = Pick<SessionRecord, 'cwd' | 'extraDirs' | 'sandbox'>;

/** What this computer offers to the hub that it dials: some folders, and the sessions in them. */
export class Offer {
  readonly host: Host;
  readonly folders: string[];

  constructor(host: Host, folders: string[]) {
    this.host = host;
    this.folders = folders;
  }

  /** It lies in a connected folder, or in a worktree of a repository that does. */
  covers(given: string): boolean {
    const path = expandHome(given);
    // After a symlink, `..` leads to one place on the disk and to another as text.
    if (!isAbsolute(path) || path.split(/[\\/]/).includes('..')) return false;
    const real = truePath(path);
    const isConnected = (each: string) => this.folders.some((folder) => isInside(folder, each));
    try {
      return isConnected(real) || isConnected(truePath(projectRootOf(real)));
    } catch {
      // Why a folder cannot be read is none of the hub's business.
      return false;
    }
  }

  /** The same words whether or not it exists. */
  assertCovers(path: string): void {
    if (this.covers(path)) return;
    // A command that names no folder means this one, which cannot be connected.
    if (path === '~' && this.folders[0])
      throw forbidden(`Name a connected folder, such as ${this.folders[0]}.`);
    throw forbidden(
      `${path} is not connected. To offer it, run \`ropewalk connect add\` there, on its computer.`,
    );
  }

  /** Git shows and changes a whole checkout, and a worktree its project too. */
  coversRepository(cwd: string, reach: 'checkout' | 'project'): boolean {
    const real = truePath(expandHome(cwd));
    const top = reach === 'project' ? projectRootOf(real) : checkoutTopOf(real);
    return top === undefined || this.covers(top);
  }

  assertCoversRepository(cwd: string, reach: 'checkout' | 'project'): void {
    if (this.coversRepository(cwd, reach)) return;
    throw forbidden('This works on the whole repository, and only a part of it is connected.');
  }

  /** One folder that is not connected hides the session, since Claude works there unasked. */
  holds({ cwd, extraDirs, sandbox }: Place, covers = (path: string) => this.covers(path)): boolean {
    return (sandbox ? [sandbox.home, ...sandbox.folders] : [cwd, ...extraDirs]).every(covers);
  }

  /** By its own id, or that of one of its Claude conversations. */
  placeOf(id: string): Place | undefined {
    const { list, sessions } = this.host;
    const listed = list.get(id);
    const record = sessions.recordOf(listed?.claudeSessionId ?? id);
    if (record || !listed) return record;
    return { cwd: listed.cwd, extraDirs: listed.extraDirs };
  }

  /** Those of the sessions that the hub may see. Thousands share a few folders. */
  among(ids = this.host.list.all().map(({ id }) => id)): string[] {
    const verdicts = new Map<string, boolean>();
    const covers = (path: string) => {
      const verdict = verdicts.get(path) ?? this.covers(path);
      verdicts.set(path, verdict);
      return verdict;
    };
    return ids.filter((id) => {
      const place = this.placeOf(id);
      return place !== undefined && this.holds(place, covers);
    });
  }

  /** The same words whether or not it exists. */
  session(id: string): Place {
    const place = this.placeOf(id);
    if (place && this.holds(place)) return place;
    throw notFound(`No session in a connected folder has the id "${id}".`);
  }
}
