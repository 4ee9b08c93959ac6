import { messageOf } from '../../core/format.ts';
import { badRequest, notFound } from '../../node/errors.ts';
import type { ClaudeProcess } from '../claude/claude-process.ts';
import type { Host } from '../host.ts';
import { warm } from '../sessions/commands.ts';
import { onSession, os } from './implementer.ts';

export function insightRoutes(host: Host) {
  const { sessions } = host;

  async function started(id: string) {
    const session = sessions.get(id);
    if (!session.slot.run) await warm(session);
    return session;
  }

  async function onConnector(
    { id, name }: { id: string; name: string },
    act: (process: ClaudeProcess) => Promise<void>,
  ) {
    const { slot, insights, place } = await started(id);
    // Connecting reads the folder's `.mcp.json` as it is now.
    place.assertTrusted();
    const { process } = await slot.ensure();
    const names = (await process.connectors()).map((connector) => connector.name);
    if (!names.includes(name)) throw notFound(`This session has no connector named "${name}".`);
    try {
      await act(process);
    } catch (error) {
      insights.noteChange(0);
      throw badRequest(messageOf(error));
    }
    return insights.measure();
  }

  return {
    insights: {
      watch: os.insights.watch.handler(({ input, signal }) =>
        sessions.get(input.id).insights.watch(signal),
      ),
      measure: os.insights.measure.handler(async ({ input }) =>
        (await started(input.id)).insights.measure(),
      ),
      switchConnector: os.insights.switchConnector.handler(({ input }) =>
        onConnector(input, (process) => process.switchConnector(input.name, input.enabled)),
      ),
      reconnect: os.insights.reconnect.handler(({ input }) =>
        onConnector(input, (process) => process.reconnect(input.name)),
      ),
      taskOutput: os.insights.taskOutput.handler(({ input, signal }) =>
        sessions.get(input.id).insights.taskOutput(input.taskId, signal),
      ),
      stopTask: os.insights.stopTask.handler(
        onSession(host).returningDone(async ({ insights, slot }, { taskId }) => {
          if (insights.tasks.get(taskId).status === 'running') await slot.stopTask(taskId);
        }),
      ),
    },
  };
}
