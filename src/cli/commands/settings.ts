import { Argument, type Command, Option } from 'commander';
import { CREDENTIALS, type Credential } from '../../contract/choices.ts';
import type { Rule } from '../../contract/folders.ts';
import type { Settings } from '../../contract/system.ts';
import { api } from '../api.ts';
import { describeFindings } from '../describe.ts';
import { folderOn, hostOption, type OnHost } from '../host-option.ts';
import { print, table } from '../io.ts';

function assertKnown(settings: Settings, key: string): asserts key is keyof Settings {
  if (Object.hasOwn(settings, key)) return;
  throw new Error(`There is no setting "${key}". There are: ${Object.keys(settings).join(', ')}.`);
}

function parseValue(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

function configCommands(config: Command): void {
  config
    .command('get', { isDefault: true })
    .description('Print one setting, or all')
    .argument('[key]')
    .action(async (key?: string) => {
      const settings = await api.hub.settings();
      if (key === undefined) {
        const rows = Object.entries(settings).map(([name, value]) => [name, String(value)]);
        return print(settings, table(rows));
      }
      assertKnown(settings, key);
      print(settings[key], String(settings[key]));
    });

  config
    .command('set')
    .description('Change a setting; it reaches live sessions')
    .argument('<key>')
    .argument('<value>')
    .action(async (key: string, value: string) => {
      assertKnown(await api.hub.settings(), key);
      const settings = await api.hub.configure({ [key]: parseValue(value) });
      print(settings[key], `${key} is now ${settings[key]}`);
    });
}

function ruleCommands(rules: Command): void {
  const folder = () => new Option('--cwd <dir>', 'the folder').default('.');

  rules
    .command('ls', { isDefault: true })
    .description('List the permission rules that hold in a folder')
    .addOption(folder())
    .addOption(hostOption())
    .action(async ({ cwd, host }: OnHost & { cwd: string }) => {
      const all = await api.folders.rules({ host, cwd: folderOn(host, cwd) });
      const rows = all.map(({ behavior, rule, source, file }) => [behavior, rule, file ?? source]);
      print(all, table(rows) || 'No rules are saved for this folder.');
    });

  rules
    .command('revoke')
    .description('Remove a rule from every settings file that has it')
    .argument('<rule>', 'as `rules ls` prints it')
    .addOption(folder())
    .addOption(
      new Option('--behavior <kind>', 'the kind of rule')
        .choices(['allow', 'ask', 'deny'])
        .default('allow'),
    )
    .addOption(hostOption())
    .action(async (rule: string, options: OnHost & { cwd: string; behavior: Rule['behavior'] }) => {
      const { host } = options;
      const cwd = folderOn(host, options.cwd);
      const matches = (await api.folders.rules({ host, cwd })).filter(
        (each) => each.rule === rule && each.behavior === options.behavior,
      );
      if (!matches[0]) throw new Error(`There is no ${options.behavior} rule ${rule} for ${cwd}.`);
      for (const match of matches) await api.folders.revokeRule({ host, cwd, ...match });
      print(matches, `Revoked ${rule}`);
    });
}

function hookCommands(hooks: Command): void {
  const report = (status: { installed: boolean; file: string }) =>
    print(status, `The hook is ${status.installed ? '' : 'not '}in ${status.file}.`);

  hooks
    .command('status', { isDefault: true })
    .description('Say whether the hook is installed')
    .addOption(hostOption())
    .action(async (on: OnHost) => report(await api.machine.hooks(on)));
  hooks
    .command('install')
    .description('Add the hook to your Claude Code settings')
    .addOption(hostOption())
    .action(async (on: OnHost) => report(await api.machine.setHooks({ ...on, installed: true })));
  hooks
    .command('remove')
    .description('Take it out again')
    .addOption(hostOption())
    .action(async (on: OnHost) => report(await api.machine.setHooks({ ...on, installed: false })));
}

const CREDENTIAL_TEXTS = {
  subscription: 'Sessions use your subscription, and ignore ANTHROPIC_API_KEY.',
  'api-key': 'Sessions use ANTHROPIC_API_KEY where it is set.',
  none: 'No credential is chosen. `ropewalk doctor` says which one Claude Code finds.',
};

function addAccountCommands(account: Command): void {
  const printAccount = (status: { credential: Credential | null }) =>
    print(status, CREDENTIAL_TEXTS[status.credential ?? 'none']);

  account
    .command('status', { isDefault: true })
    .description('Say which credential is chosen')
    .addOption(hostOption())
    .action(async (on: OnHost) => printAccount(await api.machine.account(on)));
  account
    .command('use')
    .description("Choose one; it applies from each session's next turn")
    .addArgument(new Argument('<credential>').choices(CREDENTIALS))
    .addOption(hostOption())
    .action(async (credential: Credential, on: OnHost) =>
      printAccount(await api.machine.setAccount({ ...on, credential })),
    );
}

/** Settings, the account, saved permission rules, folder trust and the hook. */
export function settingCommands(program: Command): void {
  configCommands(program.command('config').description("Read and change Ropewalk's settings"));
  ruleCommands(program.command('rules').description('List and revoke saved permission rules'));
  addAccountCommands(
    program.command('account').description('Choose between your subscription and an API key'),
  );

  hookCommands(
    program
      .command('hooks')
      .description("Answer terminal sessions' permission requests from Ropewalk"),
  );

  program
    .command('trust')
    .description('Show what in a folder needs trust; with --yes, trust it')
    .argument('[dir]', 'the folder', '.')
    .option('--yes', 'trust it as it is now')
    .addOption(hostOption())
    .action(async (dir: string, { yes, host }: OnHost & { yes?: boolean }) => {
      const cwd = folderOn(host, dir);
      const found = await api.folders.inspect({ host, cwd });
      if (found.trusted) return print(found, `${found.cwd} needs no more trust.`);
      if (!yes) return print(found, `${describeFindings(found)}\nTo trust this, add --yes.`);
      await api.folders.trust({ host, cwd, hash: found.hash });
      print(await api.folders.inspect({ host, cwd }), `Trusted:\n${describeFindings(found)}`);
    });
}
