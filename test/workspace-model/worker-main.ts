// Runs the sequences whose seeds it is given, on one host, and reports on standard output as JSON.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { HostProcess } from './host-process.ts';
import { createTemplate, writeFile } from './repository.ts';
import { runSequence } from './sequence.ts';

const home = homedir();
const GIT_CONFIG =
  '[user]\nname = Ropewalk test\nemail = test@example.com\n[maintenance]\nauto = false\n';
writeFile(home, '.gitconfig', GIT_CONFIG);
const templates = [false, true].map((hasCrlf) => {
  const directory = join(home, `template-${hasCrlf}`);
  createTemplate(directory, hasCrlf);
  return directory;
});

const counts: Record<string, number> = {};
const count = (name: string) => {
  counts[name] = (counts[name] ?? 0) + 1;
};
const violations = [];
const host = new HostProcess();
await host.start();
for (const seed of process.argv.slice(2)) {
  const log = await runSequence(seed, templates, {
    host,
    count,
    root: join(home, `project-${seed}`),
  });
  count(process.getuid() === 0 ? 'sequences as root' : 'sequences as an ordinary user');
  if (log) violations.push({ seed, log });
}
await host.stop();
process.stdout.write(JSON.stringify({ counts, violations }));
