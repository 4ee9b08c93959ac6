import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { median, type Row, repeat } from '../report.ts';
import { startBench } from '../rig.ts';

export default async function* (): AsyncIterable<Row> {
  await using bench = await startBench();
  const { api, cliPath, env, project } = bench.world;
  const { id } = await api.sessions.create({ cwd: project, text: 'Hello' });
  await api.sessions.wait({ id });

  async function timeNode(...args: string[]): Promise<number> {
    const start = performance.now();
    await promisify(execFile)(process.execPath, args, { cwd: project, env });
    return performance.now() - start;
  }

  for (const command of [['ls'], ['show', id]]) {
    const extra = await repeat(
      11,
      async () => (await timeNode(cliPath, ...command)) - (await timeNode('-e', '0')),
    );
    yield {
      measure: `ropewalk ${command[0]}, beyond node -e 0`,
      value: median(extra),
      unit: 'ms',
      target: 60,
    };
  }
}
