// Apart from the index, so that a host builds no schema of what only the hub serves.
import type { RouterContractClient } from '@orpc/contract';
import { agents, fromHub } from './agents.ts';
import { changes } from './changes.ts';
import { conversation } from './conversation.ts';
import { kin } from './families.ts';
import { files } from './files.ts';
import { folders } from './folders.ts';
import { goals } from './goals.ts';
import { handover } from './handover.ts';
import { history, trash } from './history.ts';
import { insights } from './insights.ts';
import { lending } from './lending.ts';
import { messages } from './messages.ts';
import { modUi } from './mod-ui.ts';
import { mods } from './mods.ts';
import { previews, tunnels } from './previews.ts';
import { requests } from './requests.ts';
import { rewinds } from './rewinds.ts';
import { sandboxes } from './sandboxes.ts';
import { sessions } from './sessions.ts';
import { sideChats } from './side-chats.ts';
import { control, machine } from './system.ts';
import { terminals } from './terminals.ts';
import { worktrees } from './worktrees.ts';

/** What a host does. The hub offers the same procedures and routes each to the right host. */
export const workContract = {
  sessions,
  messages,
  requests,
  conversation,
  folders,
  history,
  trash,
  machine,
  insights,
  modUi,
  goals,
  sideChats,
  rewinds,
  worktrees,
  changes,
  files,
  terminals,
  previews,
  sandboxes,
  mods,
};

export const hostContract = {
  ...workContract,
  sessions: { ...sessions, create: fromHub.create },
  messages: { ...messages, send: fromHub.send },
  agents,
  kin,
  control,
  handover,
  lending,
  tunnels,
};
export type HostClient = RouterContractClient<typeof hostContract>;
