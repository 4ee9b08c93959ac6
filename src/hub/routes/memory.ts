import { randomUUID } from 'node:crypto';
import type { Hub } from '../hub.ts';
import type { Change } from '../memory/memories.ts';
import { os } from './implementer.ts';

export function memoryRoutes(hub: Hub) {
  const { memories } = hub;
  const idOf = ({ project }: { project: string }) => hub.projects.find(project).id;

  function byUser(input: { project: string; commandId?: string }, make: (change: Change) => void) {
    const projectId = idOf(input);
    make({ projectId, id: input.commandId ?? randomUUID(), author: null });
    return memories.get(projectId);
  }

  return {
    memory: {
      get: os.memory.get.handler(({ input }) => memories.get(idOf(input), input.version)),
      watch: os.memory.watch.handler(({ input, signal }) => {
        const id = idOf(input);
        return memories.changed.follow(() => memories.get(id), signal);
      }),
      history: os.memory.history.handler(({ input }) => memories.history(idOf(input))),
      write: os.memory.write.handler(({ input }) => {
        const replaces = input.replaces === undefined ? [] : [input.replaces];
        return byUser(input, (change) => memories.write(change, input.text, replaces));
      }),
      forget: os.memory.forget.handler(({ input }) =>
        byUser(input, (change) => memories.forget(change, input.entry)),
      ),
      rollBack: os.memory.rollBack.handler(({ input }) =>
        byUser(input, (change) => memories.rollBack(change, input.version, input.seen)),
      ),
    },
  };
}
