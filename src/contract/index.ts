import type { RouterContractClient } from '@orpc/contract';
import { briefs } from './briefs.ts';
import { families } from './families.ts';
import { workContract } from './host-contract.ts';
import { hosts } from './hosts.ts';
import { layouts } from './layouts.ts';
import { library } from './library.ts';
import { memory } from './memory.ts';
import { notifications } from './notifications.ts';
import { previewAddress, previews } from './previews.ts';
import { projects } from './projects.ts';
import { access, devices } from './remote.ts';
import { schedules } from './schedules.ts';
import { sections } from './sections.ts';
import { sessionList, sessions } from './sessions.ts';
import { hub } from './system.ts';
import { telegram } from './telegram.ts';

export { type HostClient, hostContract, workContract } from './host-contract.ts';

export const apiContract = {
  ...workContract,
  sessions: { ...sessions, ...sessionList },
  previews: { ...previews, ...previewAddress },
  families,
  sections,
  layouts,
  devices,
  hosts,
  schedules,
  projects,
  briefs,
  memory,
  library,
  notifications,
  telegram,
  access,
  hub,
};
export type Api = RouterContractClient<typeof apiContract>;
