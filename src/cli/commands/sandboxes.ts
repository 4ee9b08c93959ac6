import { type Command } from 'commander';
import type { SandboxSettings, SandboxStatus } from '../../contract/sandboxes.ts';
import { orNone } from '../../core/format.ts';
import { api } from '../api.ts';
import { hostOption, type OnHost } from '../host-option.ts';
import { print, readSecret, table } from '../io.ts';
import { sandboxSessionCommands } from './sandbox-sessions.ts';

const spell = (value: SandboxSettings[keyof SandboxSettings]) =>
  Array.isArray(value) ? orNone(value) : String(value ?? 'default');

function describeStatus({ problem, engines, settings, keys }: SandboxStatus): string {
  const rows = engines.map(({ name, problem }) => [
    name === settings.engine ? `${name} (chosen)` : name,
    problem ?? 'ready',
  ]);
  return `${problem ?? 'Sandboxes can start.'}\n\n${table([...rows, ['keys', orNone(keys)]])}`;
}

/** A setting's present value shows what kind of value it takes. */
function parseSetting(key: string, present: unknown, words: string[]): unknown {
  if (Array.isArray(present)) return words.filter((word) => word !== 'none');
  const [word = ''] = words;
  if (words.length > 1) throw new Error(`${key} takes one value.`);
  if (typeof present !== 'number') return word === 'default' ? null : word;
  if (!/^\d+(\.\d+)?$/.test(word)) throw new Error(`${key} must be a number, 0 or more.`);
  return Number(word);
}

async function settings(key: string | undefined, words: string[], { host }: OnHost) {
  let all = (await api.sandboxes.status({ host })).settings;
  if (key === undefined) {
    return print(all, table(Object.entries(all).map(([name, value]) => [name, spell(value)])));
  }
  if (!Object.hasOwn(all, key)) {
    throw new Error(`There is no setting "${key}". There are: ${Object.keys(all).join(', ')}.`);
  }
  const name = key as keyof SandboxSettings;
  if (words.length === 0) return print(all[name], spell(all[name]));
  all = await api.sandboxes.configure({ host, [name]: parseSetting(name, all[name], words) });
  print(all[name], `${name} is now ${spell(all[name])}, for new sandboxes.`);
}

function keyCommands(key: Command): void {
  key
    .command('set')
    .description('Store a key; asks for it, or reads it from standard input')
    .argument('<name>', 'model, a git site such as github.com, or SITE/PATH for all below that')
    .addOption(hostOption())
    .allowExcessArguments()
    .action(async (name: string, { host }: OnHost, { args }: Command) => {
      if (args.slice(1).some((argument) => argument !== '-')) {
        throw new Error('Other users can read a command line. Give the key on standard input.');
      }
      const secret = await readSecret(`The key for ${name}`);
      if (!secret.trim()) throw new Error('No key was given.');
      print(await api.sandboxes.setKey({ host, name, secret }), `Stored the key for ${name}.`);
    });

  key
    .command('rm')
    .description('Remove a key')
    .argument('<name>')
    .addOption(hostOption())
    .action(async (name: string, { host }: OnHost) => {
      const done = await api.sandboxes.setKey({ host, name, secret: null });
      print(done, `No key is stored for ${name} now.`);
    });
}

/** The sandboxes of cloud sessions. */
export function sandboxCommands(program: Command): void {
  const sandbox = program
    .command('sandbox')
    .description("Set up sandboxes, and bring a cloud session's work home");

  sandbox
    .command('status', { isDefault: true })
    .description('Show whether sandboxes can start, the engines and the stored keys')
    .addOption(hostOption())
    .action(async ({ host }: OnHost) => {
      const status = await api.sandboxes.status({ host });
      print(status, describeStatus(status));
    });

  sandbox
    .command('settings')
    .description('Print the settings for new sandboxes, or change one')
    .argument('[key]')
    .argument('[value...]', '`none` empties a list, and `default` clears a name')
    .addOption(hostOption())
    .action(settings);

  keyCommands(sandbox.command('key').description('Keys that are added to requests as they leave'));
  sandboxSessionCommands(sandbox);
}
