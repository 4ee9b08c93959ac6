import { DONE } from '../../contract/fields.ts';
import type { Host } from '../host.ts';
import { DevServerList } from '../previews/dev-servers.ts';
import { Tunnels } from '../previews/tunnels.ts';
import { os } from './implementer.ts';

export function previewRoutes(host: Host) {
  const servers = new DevServerList(host.supervisor, host.trust);
  const tunnels = new Tunnels();
  host.companions.add(servers);

  const session = ({ id }: { id: string }) => host.sessions.get(id).record;
  const run = (input: { id: string; name: string }) => servers.run(session(input).cwd, input.name);

  return {
    previews: {
      list: os.previews.list.handler(({ input }) => servers.list(session(input).cwd)),
      watch: os.previews.watch.handler(({ input, signal }) =>
        servers.watch(session(input).cwd, signal),
      ),
      start: os.previews.start.handler(({ input }) =>
        servers.start(session(input), input.name, input.command),
      ),
      stop: os.previews.stop.handler(async ({ input }) => {
        await servers.stop(session(input).cwd, input.name);
        return DONE;
      }),
      logs: os.previews.logs.handler(({ input, signal }) =>
        run(input).log.read(input.after ?? 0, input.wait ?? false, signal),
      ),
    },

    tunnels: {
      open: os.tunnels.open.handler(async ({ input, signal }) =>
        tunnels.hold(input.tunnelId, await run(input).connect(), signal),
      ),
      read: os.tunnels.read.handler(({ input }) => tunnels.read(input.tunnelId)),
      write: os.tunnels.write.handler(async ({ input }) => {
        await tunnels.write(input.tunnelId, input.data);
        return DONE;
      }),
    },
  };
}
