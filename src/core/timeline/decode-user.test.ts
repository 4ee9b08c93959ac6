import { expect, test } from 'vitest';
import { decodeToolResult } from './decode-user.ts';

const decided = (decision: string) => ({ permissionDecision: { decision } });
const STREAM_CLOSED = 'Tool permission request failed: AbortError: Tool permission stream closed';
const REJECTED = "The user doesn't want to proceed with this tool use.";

test.for([
  ['failed', '[Tool call interrupted]', { toolDenialKind: 'interrupted', ...decided('accept') }],
  ['failed', "The user doesn't want to take this action", { toolDenialKind: 'cancelled' }],
  ['failed', STREAM_CLOSED, { toolDenialKind: 'permission-rule', ...decided('reject') }],
  ['failed', REJECTED, { toolDenialKind: 'user-rejected', entrypoint: 'sdk-ts' }],
  ['denied', REJECTED, { toolDenialKind: 'user-rejected', entrypoint: 'cli' }],
  ['denied', 'The user denied this.', { toolDenialKind: 'permission-rule', ...decided('reject') }],
] as const)('a call is shown as denied only if someone refused it: %s, %s', (each) => {
  const [status, content, marks] = each;
  const block = { type: 'tool_result', tool_use_id: 'call', is_error: true, content };
  expect(decodeToolResult({ type: 'user', ...marks }, block).status).toBe(status);
});
