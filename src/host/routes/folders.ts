import { DONE } from '../../contract/fields.ts';
import { folderLabel } from '../../core/folder-label.ts';
import { conflict } from '../../node/errors.ts';
import { paths } from '../../node/paths.ts';
import { savedRules } from '../claude/settings.ts';
import { browse, isFolder } from '../folders/browse.ts';
import { findFiles } from '../folders/find-files.ts';
import { resolveFolder } from '../folders/resolve.ts';
import { revokeRule } from '../folders/rules.ts';
import type { Host } from '../host.ts';
import * as commands from '../sessions/commands.ts';
import { os } from './implementer.ts';

const RECENT_FOLDERS = 12;

export function folderRoutes(host: Host) {
  const { sessions } = host;
  return {
    folders: {
      recent: os.folders.recent.handler(() => {
        const desk = isFolder(paths.desk) && resolveFolder(paths.desk);
        const used = host.list
          .all()
          .filter(({ cwd }) => cwd !== desk)
          .sort((a, b) => b.lastActivityAt - a.lastActivityAt)
          .map((session) => (session.sandbox ? session.project : session.cwd));
        const folders = [...new Set([...used, host.startFolder])]
          .slice(0, 5 * RECENT_FOLDERS)
          .filter(isFolder);
        return (folders.length > 0 ? folders : [resolveFolder('~')])
          .slice(0, RECENT_FOLDERS)
          .map((path) => ({ path, label: folderLabel(path) }));
      }),
      browse: os.folders.browse.handler(({ input }) => browse(resolveFolder(input.path ?? '~'))),
      findFiles: os.folders.findFiles.handler(({ input }) =>
        findFiles(resolveFolder(input.cwd), input.query),
      ),
      inspect: os.folders.inspect.handler(({ input }) =>
        host.trust.inspect(resolveFolder(input.cwd)),
      ),
      trust: os.folders.trust.handler(async ({ input }) => {
        host.trust.grant(resolveFolder(input.cwd), input.hash);
        await Promise.all(sessions.runners.map(commands.reloadSettings));
        return DONE;
      }),
      relocate: os.folders.relocate.handler(({ input }) =>
        host.relocator.relocate(input.from, input.to),
      ),
      rules: os.folders.rules.handler(({ input }) => savedRules(resolveFolder(input.cwd))),
      revokeRule: os.folders.revokeRule.handler(async ({ input }) => {
        const cwd = resolveFolder(input.cwd);
        await revokeRule(cwd, input);
        const { runners } = sessions;
        const reloaded = await Promise.all(runners.map(commands.reloadSettings));
        const stuck = runners.find(
          ({ record, isBusy }, index) =>
            !reloaded[index] && isBusy && (input.source === 'user' || record.cwd === cwd),
        );
        if (stuck) {
          throw conflict(
            `The rule is removed, but "${stuck.record.title}" keeps it until you trust its folder's new settings or end it.`,
          );
        }
        return DONE;
      }),
    },
  };
}
