import { asyncIteratorObject } from '@orpc/contract';
import * as z from 'zod';
import { Done, Handle, SessionRef } from './fields.ts';
import { route } from './route.ts';

const ContextUse = z.object({
  tokens: z.number(),
  /** The size of the model's window. */
  limit: z.number(),
  /** Where Claude Code compacts by itself; null if it does not. */
  compactsAt: z.number().nullable(),
  /** They add up to `tokens`. Each connector and each memory file is a part of its own. */
  parts: z.array(
    z.object({
      kind: z.enum(['messages', 'system', 'tools', 'connector', 'skills', 'agents', 'memory']),
      name: z.string(),
      tokens: z.number(),
      /** Of a connector: tools that take room only once Claude looks them up. Not in `tokens`. */
      onDemandTokens: z.number().optional(),
    }),
  ),
  measuredAt: z.number(),
  /** The conversation has changed since, with no process here to measure it. */
  outdated: z.boolean(),
});
export type ContextUse = z.infer<typeof ContextUse>;

const Connector = z.object({
  name: z.string(),
  status: z.enum(['connected', 'failed', 'needs-auth', 'pending', 'disabled']),
  error: z.string().nullable(),
  /** Where it is set up: user, project, local and so on. */
  scope: z.string().nullable(),
  tools: z.array(z.string()),
});
export type Connector = z.infer<typeof Connector>;

const Task = z.object({
  id: z.string(),
  kind: z.enum(['shell', 'agent', 'other']),
  description: z.string(),
  /** The tool call that started it. A subagent's steps have it as their `parentId`. */
  itemId: z.string().nullable(),
  status: z.enum(['running', 'completed', 'failed', 'stopped']),
  /** Claude Code's last report on it: the current step, and the totals so far. */
  progress: z.object({ text: z.string(), tokens: z.number(), toolCalls: z.number() }).optional(),
  startedAt: z.number(),
  endedAt: z.number().nullable(),
});
export type Task = z.infer<typeof Task>;

const Insights = z.object({
  /** Null until Claude Code has run for the session here. */
  context: ContextUse.nullable(),
  /** Null while the session has no process, and so no connections. */
  connectors: z.array(Connector).nullable(),
  /** Background shells and subagents, newest first. */
  tasks: z.array(Task),
});
export type Insights = z.infer<typeof Insights>;

const ConnectorRef = SessionRef.extend({ name: Handle.min(1) });
const TaskRef = SessionRef.extend({ taskId: Handle.min(1) });

/** What only a session's running Claude Code can tell. */
export const insights = {
  watch: route(
    'GET',
    '/sessions/{id}/insights/events',
    'Context, connectors and background tasks, at each change. Starts no process',
  )
    .input(SessionRef)
    .output(asyncIteratorObject(Insights)),

  measure: route(
    'POST',
    '/sessions/{id}/insights',
    'Context, connectors and background tasks now. Starts Claude Code if need be',
  )
    .input(SessionRef)
    .output(Insights),

  switchConnector: route(
    'PATCH',
    '/sessions/{id}/connectors/{name}',
    'Switch an MCP server on or off. Claude Code remembers that for the project',
  )
    .input(ConnectorRef.extend({ enabled: z.boolean() }))
    .output(Insights),

  reconnect: route(
    'POST',
    '/sessions/{id}/connectors/{name}/reconnect',
    'Connect to an MCP server anew',
  )
    .input(ConnectorRef)
    .output(Insights),

  taskOutput: route(
    'GET',
    '/sessions/{id}/tasks/{taskId}/output',
    "The end of a background shell's output, at each change, until the task is over",
  )
    .input(TaskRef)
    .output(asyncIteratorObject(z.object({ text: z.string(), isCut: z.boolean() }))),

  stopTask: route('POST', '/sessions/{id}/tasks/{taskId}/stop', 'Stop a background task')
    .input(TaskRef)
    .output(Done),
};
