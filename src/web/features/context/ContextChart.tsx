import type { ContextUse } from '../../../contract/insights.ts';
import { formatTokens } from '../../../core/format.ts';
import { cx } from '../../ui/cx.ts';
import { relativePath } from '../tools/text.ts';
import { type Group, groupParts } from './groups.ts';
import { percentFull } from './insights.ts';

// No amber, red or green: those are states.
const LOOKS: Record<Group['kind'], { name: string; colour: string }> = {
  messages: { name: 'Messages', colour: 'var(--color-working)' },
  tools: { name: 'Tools', colour: 'light-dark(#3aa6b5, #3a9aa8)' },
  connector: { name: 'Connectors', colour: 'light-dark(#6d3fb8, #c3a6f7)' },
  skills: { name: 'Skills', colour: 'light-dark(#d277b4, #b8659c)' },
  agents: { name: 'Agents', colour: 'light-dark(#8fb0ee, #44609a)' },
  memory: { name: 'Memory files', colour: 'light-dark(#27445f, #c5dcee)' },
  system: { name: 'System prompt', colour: 'light-dark(#8d9098, #767a83)' },
};

function Bar({ context, groups }: { context: ContextUse; groups: Group[] }) {
  const share = (tokens: number) => `${(100 * tokens) / Math.max(context.limit, context.tokens)}%`;
  return (
    <div aria-hidden className="relative flex h-2 gap-px overflow-hidden rounded-full bg-selected">
      {groups
        .filter(({ tokens }) => tokens > 0)
        .map(({ kind, tokens }) => (
          <span
            key={kind}
            title={`${LOOKS[kind].name}: ${formatTokens(tokens)}`}
            className="min-w-0.5"
            style={{ width: share(tokens), background: LOOKS[kind].colour }}
          />
        ))}
      {context.compactsAt !== null && (
        <span
          className="absolute inset-y-0 w-px bg-muted"
          style={{ left: share(context.compactsAt) }}
        />
      )}
    </div>
  );
}

function Figure({ name, tokens, onDemand }: { name: string; tokens: number; onDemand?: number }) {
  return (
    <>
      <span className="min-w-0 flex-1 wrap-anywhere">
        {name}
        {onDemand ? (
          <span title="Its tools take up room only once Claude needs them">
            {' '}
            · {formatTokens(onDemand)} on demand
          </span>
        ) : null}
      </span>
      <span className="text-muted tabular-nums">{formatTokens(tokens)}</span>
    </>
  );
}

/** A sandbox's paths would take five lines of the rail. */
const shortPath = (path: string, cwd: string) =>
  relativePath(path, cwd).replace(/^.{20,}(?=(?:[\\/][^\\/]+){2}$)/, '…');

function Legend({ groups, cwd }: { groups: Group[]; cwd: string }) {
  return (
    <ul aria-label="What fills the context" className="leading-5">
      {groups.map(({ kind, tokens, members }) => (
        <li key={kind}>
          <div className="flex items-center gap-2">
            <span className="size-2 rounded-xs" style={{ background: LOOKS[kind].colour }} />
            <Figure name={LOOKS[kind].name} tokens={tokens} />
          </div>
          {members.length > 0 && (
            <ul className="pl-4 text-muted">
              {members.map((member, index) => (
                <li key={index} title={member.name} className="flex gap-2">
                  <Figure
                    name={kind === 'memory' ? shortPath(member.name, cwd) : member.name}
                    tokens={member.tokens}
                    onDemand={member.onDemandTokens}
                  />
                </li>
              ))}
            </ul>
          )}
        </li>
      ))}
    </ul>
  );
}

export function ContextChart({ context, cwd }: { context: ContextUse; cwd: string }) {
  const { tokens, limit, compactsAt, outdated } = context;
  const groups = groupParts(context.parts);
  return (
    <div className={cx('flex flex-col gap-2', outdated && 'grayscale')}>
      <p className="flex items-baseline justify-between gap-2 tabular-nums">
        <span className="text-sm font-medium">{percentFull(context)}% full</span>{' '}
        <span className="text-muted">
          {formatTokens(tokens)} of {formatTokens(limit)} tokens
        </span>
      </p>
      <Bar context={context} groups={groups} />
      <Legend groups={groups} cwd={cwd} />
      {compactsAt !== null && (
        <p className="text-muted">Compacts by itself at {formatTokens(compactsAt)}.</p>
      )}
    </div>
  );
}
