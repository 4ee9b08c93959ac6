import { TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { TelegramStatus } from '../../../contract/telegram.ts';
import { plural } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { askChoice } from '../../ui/prompts.tsx';
import { sharedWatch } from '../../ui/shared-watch.ts';
import { useChange } from '../../ui/use-change.ts';
import { SwitchRow } from '../settings/SwitchRow.tsx';
import { PairChat } from './PairChat.tsx';
import { TokenForm } from './TokenForm.tsx';

const useTelegram = sharedWatch((_, signal) => api.telegram.watch(undefined, { signal }));

function Row({ title, detail, children }: { title: string; detail: string; children: ReactNode }) {
  return (
    <div className="flex items-center justify-between gap-4 px-3 py-2">
      <div className="min-w-0 wrap-anywhere">
        <p className="font-medium">{title}</p>
        <p className="text-xs text-muted">{detail}</p>
      </div>
      {children}
    </div>
  );
}

async function disconnect(): Promise<void> {
  const isSure = await askChoice({
    title: 'Disconnect the bot?',
    description: 'Ropewalk forgets its token and its chat.',
    options: [{ answer: true, label: 'Disconnect', variant: 'danger' }],
  });
  if (isSure) await api.telegram.disconnect();
}

function Bot({ bot, chat, scope, waiting, problem }: TelegramStatus) {
  const { change, error } = useChange();
  const toggleScope = () =>
    api.telegram.configure({ scope: scope === 'all' ? 'remote-control' : 'all' });
  return (
    <>
      {problem && (
        <div role="alert">
          <Notice
            tone="danger"
            icon={TriangleAlert}
            title="Requests or answers may not get through"
          >
            {problem.message}
          </Notice>
        </div>
      )}
      {problem?.kind === 'unauthorized' && <TokenForm />}
      <div className="divide-y divide-line rounded-lg border border-line">
        <Row title={`@${bot?.username}`} detail={`Your bot, at ${bot?.apiUrl}`}>
          <Button size="sm" onClick={() => change(disconnect)}>
            Disconnect
          </Button>
        </Row>
        {chat && (
          <Row title={chat.name} detail={`The paired chat · ${plural(waiting, 'request')} waiting`}>
            <Button size="sm" onClick={() => change(() => api.telegram.unpair())}>
              Unpair
            </Button>
          </Row>
        )}
      </div>
      {!chat && <PairChat />}
      <SwitchRow
        label="Send requests of all sessions"
        checked={scope === 'all'}
        onToggle={() => change(toggleScope)}
      >
        <p>Otherwise only those of sessions that have Remote Control on.</p>
      </SwitchRow>
      <Failure>{error}</Failure>
    </>
  );
}

export default function TelegramSettings() {
  const { value: status, error } = useTelegram('hub');
  return (
    <div className="flex flex-col gap-4">
      <p className="text-muted">
        Allow, deny and answer from a private Telegram chat. Requests are sent in full, and Telegram
        can read them: a bot’s chats are not encrypted end to end.
      </p>
      {status?.bot && <Bot {...status} />}
      {status && !status.bot && (
        <>
          <p className="text-muted">
            In Telegram, send <code className="font-mono text-xs text-ink">/newbot</code> to
            @BotFather, and paste the token that it gives you.
          </p>
          <TokenForm />
        </>
      )}
      <Failure>{error}</Failure>
    </div>
  );
}
