import type { Command } from 'commander';
import { formatBytes, plural } from '../../core/format.ts';
import type { Credential, CredentialKind } from '../../storage/credentials.ts';
import type { Held } from '../../storage/hold.ts';
import { assertPerson, print } from '../io.ts';
import type { Restarted } from '../offline.ts';
import { readPassphrase } from '../passphrase.ts';

type Options = { yes?: boolean; passphraseFile?: string };

const YES = 'stop running work without asking';

const SETUP_INSTRUCTIONS: Record<CredentialKind, (name: string | null) => string> = {
  token: () => 'The token is new: sign in with `ropewalk url`; scripts need `ropewalk token`.',
  'hub-connection': () => "This computer's connection to a hub: run `ropewalk connect`.",
  telegram: () => "The Telegram bot's token: run `ropewalk telegram connect`.",
  push: () => 'Push notifications: turn them on again on each device.',
  webhook: (name) => `The GitHub webhook of the task "${name}": run \`ropewalk schedule webhook\`.`,
  'sandbox-key': (name) => `The sandbox key "${name}": run \`ropewalk sandbox key set ${name}\`.`,
};

function formatMissingCredentials(credentials: Credential[]): string[] {
  if (credentials.length === 0) return [];
  return [
    'The backup was made without a passphrase, so it has no credentials. Set these up again:',
    ...credentials.map(({ kind, name }) => `- ${SETUP_INSTRUCTIONS[kind](name)}`),
  ];
}

function aftermath({ heldMessages, pausedGoals, restarted }: Held & Restarted): string[] {
  return [
    heldMessages > 0 &&
      `Held until you send the next: ${plural(heldMessages, 'queued message')}. Cancel any that has run.`,
    pausedGoals > 0 && `Paused: ${plural(pausedGoals, 'goal')}.`,
    restarted
      ? 'Ropewalk was stopped for this, and runs again.'
      : 'Start Ropewalk with `ropewalk`.',
  ].filter((line) => line !== false);
}

/** They work on the state folder itself, so no device, and no call to the API, can do these. */
export function backupCommands(program: Command): void {
  program
    .command('backup')
    .description('Write all of the state to one private file, while work goes on')
    .argument('[file]', 'a new file, or a folder to put it in', '.')
    .option('--passphrase-file <file>', 'encrypt it, and include credentials; - is standard input')
    .action(async (file: string, { passphraseFile }: Options) => {
      assertPerson();
      const passphrase = await readPassphrase(passphraseFile);
      const backup = await (await import('../../storage/backup.ts')).backUp(file, passphrase);
      const size = `${plural(backup.sessions, 'session')}, ${formatBytes(backup.bytes)}`;
      const contents = backup.encrypted
        ? 'It is encrypted, and cannot be restored without the passphrase.'
        : 'It has no credentials, and is not encrypted. --passphrase-file changes both.';
      print(backup, `${backup.file}: ${size}. ${contents}`);
    });

  program
    .command('restore')
    .description('Put a backup in the place of the state, which is kept aside')
    .argument('<file>')
    .option('-y, --yes', YES)
    .option('--passphrase-file <file>', 'for an encrypted backup; - is standard input')
    .action(async (file: string, { yes = false, passphraseFile }: Options) => {
      assertPerson();
      const passphrase = await readPassphrase(passphraseFile);
      const restored = await (await import('../offline.ts')).restoreBackup(file, passphrase, yes);
      const { sessions, backedUpAt, replaced } = restored;
      const lines = [
        `Restored ${plural(sessions, 'session')} as of ${new Date(backedUpAt).toLocaleString()}.`,
        `What it replaced is in ${replaced}. To undo this, restore that folder.`,
        ...formatMissingCredentials(restored.missingCredentials),
      ];
      print(restored, [...lines, ...aftermath(restored)].join('\n'));
    });

  program
    .command('repair')
    .description('Save all that can be read of a damaged database into a new one')
    .option('-y, --yes', YES)
    .action(async ({ yes = false }: Options) => {
      assertPerson();
      const repaired = await (await import('../offline.ts')).repairState(yes);
      if (!repaired.replaced)
        return print(repaired, 'Both databases are sound. Nothing was changed.');
      const lines = repaired.databases.map(({ file, rows, incomplete }) => {
        const lost = incomplete[0] ? ` Some may be lost from: ${incomplete.join(', ')}.` : '';
        return `${file}: saved ${plural(rows, 'record')}.${lost}`;
      });
      const kept = `What was there before is kept in ${repaired.replaced}.`;
      print(repaired, [...lines, kept, ...aftermath(repaired)].join('\n'));
    });
}
