import type { Rule } from '../../contract/folders.ts';
import { forbidden, notFound } from '../../node/errors.ts';
import { savedRules } from '../claude/settings.ts';
import { editSettingsFile } from './settings-file.ts';

/** Takes a rule out of its settings file. */
export async function revokeRule(cwd: string, { rule, behavior, source }: Omit<Rule, 'file'>) {
  const saved = (await savedRules(cwd)).find(
    (each) => each.rule === rule && each.behavior === behavior && each.source === source,
  );
  if (!saved) throw notFound(`No ${source} setting has the ${behavior} rule ${rule}.`);
  if (source === 'managed' || !saved.file) {
    throw forbidden('Your administrator set this rule, and only they can remove it.');
  }
  editSettingsFile<{ permissions: Record<string, string[] | undefined> }>(
    saved.file,
    ({ permissions }) => {
      permissions[behavior] = permissions[behavior]?.filter((each) => each !== rule);
    },
  );
}
