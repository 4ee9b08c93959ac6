import { KeyRound, type LucideIcon, ShieldAlert, Webhook } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Schedule } from '../../../contract/schedules.ts';
import { isLoopbackHost } from '../../../core/loopback.ts';
import { formatTime, splitEvents } from '../../../core/schedule-words.ts';
import { api, requireConnection } from '../../hub.ts';
import { attempt } from '../../ui/action.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { loadPrompts } from '../../ui/on-demand.ts';
import { confirmed } from './actions.ts';

const SHOWN_ONCE = 'Copy it now. It is not shown again.';

interface TriggerProps {
  name: string;
  icon: LucideIcon;
  /** Each button's label, and what it does. */
  actions: Record<string, () => unknown>;
  children: ReactNode;
}

function Trigger({ name, icon: Icon, actions, children }: TriggerProps) {
  return (
    <section aria-label={name} className="flex flex-col gap-1.5 px-3 py-2.5">
      <div className="flex flex-wrap items-center gap-1.5">
        <span className="flex grow items-center gap-2 font-medium">
          <Icon aria-hidden size={14} className="text-muted" />
          {name}
        </span>
        {Object.entries(actions).map(([label, run]) => (
          <Button key={label} size="sm" onClick={() => attempt(run)}>
            {label}
          </Button>
        ))}
      </div>
      <div className="flex flex-col gap-1.5 text-xs text-muted wrap-anywhere">{children}</div>
    </section>
  );
}

function Copyable({ name, text }: { name: string; text: string }) {
  return (
    <div className="flex items-center gap-2 rounded-md bg-sunken pl-2.5">
      <span className="w-14 shrink-0">{name}</span>
      <code className="min-w-0 flex-1 py-1.5 font-mono text-ink">{text}</code>
      <CopyButton label={`Copy the ${name.toLowerCase()}`} text={text} />
    </div>
  );
}

const replacing = (what: string) => ({
  title: `Replace the ${what}?`,
  description: 'The present one stops working at once.',
  label: 'Replace',
});

const removing = (what: string) => ({
  title: `Remove the ${what}?`,
  description: 'Whatever uses it can no longer start this task.',
  label: 'Remove',
});

const ALLOW_ANYONE = {
  title: 'Let anyone start this task?',
  description:
    'In a public repository, any GitHub account can then start a run and write what Claude reads.',
  label: 'Allow anyone',
};

function ApiTrigger({ task: { id: schedule, api: trigger } }: { task: Schedule }) {
  const [token, setToken] = useState<string>();
  async function issue(): Promise<void> {
    requireConnection();
    setToken((await api.schedules.issueToken({ schedule })).token);
  }
  if (!trigger) {
    return (
      <Trigger name="API call" icon={KeyRound} actions={{ 'Make a token': issue }}>
        Start it from a script or an alert, with a token that can do nothing else.
      </Trigger>
    );
  }
  const actions = {
    'Replace token': () => confirmed(replacing('token'), issue),
    Remove: () => confirmed(removing('token'), () => api.schedules.revokeToken({ schedule })),
  };
  const example = `curl -H "Authorization: Bearer ${token}" -d "Some text" ${trigger.url}`;
  return (
    <Trigger name="API call" icon={KeyRound} actions={actions}>
      <Copyable name="Address" text={trigger.url} />
      {token && (
        <>
          <Copyable name="Token" text={token} />
          <Copyable name="Example" text={example} />
          <p className="text-ink">{SHOWN_ONCE}</p>
        </>
      )}
    </Trigger>
  );
}

function GitHubTrigger({ task: { id: schedule, github, timeZone } }: { task: Schedule }) {
  const [secret, setSecret] = useState<string>();
  async function change(wanted: {
    events?: string[];
    anyAuthor?: boolean;
    newSecret?: boolean;
  }): Promise<void> {
    requireConnection();
    const made = await api.schedules.setWebhook({ schedule, ...wanted });
    if (made.secret !== null) setSecret(made.secret);
  }
  async function chooseEvents(): Promise<void> {
    await (await loadPrompts()).askText({
      title: 'Which events start this task?',
      description: 'Such as push, issues or pull_request.opened, with commas between; * for all.',
      label: 'Events',
      initial: github ? github.events.join(', ') || '*' : 'pull_request.opened',
      submitLabel: 'Save',
      submit: (text) => change({ events: splitEvents(text) }),
    });
  }
  if (!github) {
    return (
      <Trigger name="GitHub" icon={Webhook} actions={{ 'Add a webhook': chooseEvents }}>
        Start it on a push, an issue, a pull request or any other event.
      </Trigger>
    );
  }
  const actions = {
    Events: chooseEvents,
    ...(github.anyAuthor
      ? { 'Collaborators only': () => change({ anyAuthor: false }) }
      : { 'Allow anyone': () => confirmed(ALLOW_ANYONE, () => change({ anyAuthor: true })) }),
    'Replace secret': () => confirmed(replacing('secret'), () => change({ newSecret: true })),
    Remove: () => confirmed(removing('webhook'), () => api.schedules.removeWebhook({ schedule })),
  };
  const { url, events, last } = github;
  return (
    <Trigger name="GitHub" icon={Webhook} actions={actions}>
      <Copyable name="Address" text={url} />
      {secret && (
        <>
          <Copyable name="Secret" text={secret} />
          <p className="text-ink">{SHOWN_ONCE}</p>
        </>
      )}
      <p>
        Starts on {events.join(', ') || 'every event'}. In a public repository,{' '}
        {github.anyAuthor ? 'anyone can' : 'only collaborators and members can'} start it.
      </p>
      <p>
        {last
          ? `Last delivery: ${last.event}, ${formatTime(last.at, timeZone)}. ${last.outcome}`
          : "Nothing has arrived yet. Enter both under the repository's Settings, Webhooks."}
      </p>
      {isLoopbackHost(new URL(url).host) && (
        <p>GitHub cannot reach this address. Set a public one in Settings, Remote Control.</p>
      )}
    </Trigger>
  );
}

export function Triggers({ task }: { task: Schedule }) {
  return (
    <>
      <div className="divide-y divide-line rounded-lg border border-line">
        <ApiTrigger task={task} />
        <GitHubTrigger task={task} />
      </div>
      {task.mode === 'bypassPermissions' && (task.api ?? task.github) && (
        <Notice tone="danger" icon={ShieldAlert} title="Others' text, and nothing to stop it">
          What a trigger sends is marked as untrusted, but can still sway Claude, and this task runs
          everything without asking.
        </Notice>
      )}
    </>
  );
}
