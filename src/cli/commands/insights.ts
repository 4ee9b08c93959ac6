import type { Command } from 'commander';
import type { ContextUse, Insights } from '../../contract/insights.ts';
import { formatTokens } from '../../core/format.ts';
import { api } from '../api.ts';
import { print, table } from '../io.ts';

function describeContext({ tokens, limit, parts }: ContextUse): string {
  const rows = parts.map((part) => [
    formatTokens(part.tokens),
    part.kind,
    part.name,
    part.onDemandTokens ? `${formatTokens(part.onDemandTokens)} more on demand` : '',
  ]);
  const share = Math.round((100 * tokens) / limit);
  return `${formatTokens(tokens)} of ${formatTokens(limit)} tokens (${share}%)\n${table(rows)}`;
}

function printConnectors({ connectors }: Insights): void {
  const rows = (connectors ?? []).map(({ name, status, error }) => [name, status, error ?? '']);
  print(connectors, table(rows) || 'This session has no connector.');
}

/** What a session's Claude Code has loaded. Each starts it if need be. */
export function insightCommands(program: Command): void {
  program
    .command('context')
    .description("Show what fills a session's context")
    .argument('<id>')
    .action(async (id: string) => {
      const { context } = await api.insights.measure({ id });
      print(context, context ? describeContext(context) : '');
    });

  const connectors = program.command('connectors').description("A session's MCP servers");
  connectors
    .command('ls', { isDefault: true })
    .description('List them, with their states')
    .argument('<id>')
    .action(async (id: string) => printConnectors(await api.insights.measure({ id })));
  const verbs = {
    on: (id: string, name: string) => api.insights.switchConnector({ id, name, enabled: true }),
    off: (id: string, name: string) => api.insights.switchConnector({ id, name, enabled: false }),
    reconnect: (id: string, name: string) => api.insights.reconnect({ id, name }),
  };
  for (const [verb, call] of Object.entries(verbs)) {
    connectors
      .command(verb)
      .description(
        verb === 'reconnect' ? 'Connect to one again' : `Switch one ${verb}, for the whole project`,
      )
      .argument('<id>')
      .argument('<name>')
      .action(async (id: string, name: string) => printConnectors(await call(id, name)));
  }
}
