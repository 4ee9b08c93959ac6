import { useRef } from 'react';
import type { SideChat } from '../../../contract/side-chats.ts';
import { attempt } from '../../ui/action.ts';
import { Failure } from '../../ui/Failure.tsx';
import type { ToolPaneProps } from '../layout/pane-kinds.ts';
import { useCommands } from '../palette/commands.ts';
import { Tail } from '../transcript/Tail.tsx';
import { ChatTabs } from './ChatTabs.tsx';
import { ExchangeView } from './ExchangeView.tsx';
import { QuestionBox } from './QuestionBox.tsx';
import { ask } from './questions.ts';
import { useChats } from './use-chats.ts';

const INTRODUCTION =
  'Ask about the conversation so far, even while Claude works. ' +
  'A side chat changes no file and adds nothing to the conversation.';

/** `params.chat` is the chat to show: by default the newest, and for an unknown id a new one. */
export default function SideChatPane({ session, params, setParams, isFocused }: ToolPaneProps) {
  const { chats, isLoading, error, retry, remove } = useChats(session);
  const chat = params.chat ? chats.find(({ id }) => id === params.chat) : chats.at(-1);
  const box = useRef<HTMLTextAreaElement>(null);

  async function deleteChat(doomed: SideChat): Promise<void> {
    if (await remove(doomed)) setParams({ chat: undefined });
  }

  function startNew(): void {
    setParams({ chat: crypto.randomUUID() });
    box.current?.focus();
  }
  useCommands([{ id: 'side-chat.new', title: 'New side chat', group: 'Side chat', run: startNew }]);

  return (
    <>
      {chats.length > 0 && (
        <ChatTabs
          chats={chats}
          shown={chat}
          onShow={({ id }) => setParams({ chat: id })}
          onNew={startNew}
          onDelete={(doomed) => attempt(() => deleteChat(doomed))}
        />
      )}
      {chat ? (
        // Anew with each question, to go to it.
        <Tail key={chat.exchanges.at(-1)?.id} label="Questions and answers">
          <div aria-live="polite" className="mx-auto max-w-reading">
            {chat.exchanges.map((exchange) => (
              <ExchangeView
                key={exchange.id}
                session={session}
                exchange={exchange}
                onRetry={() => attempt(() => retry(exchange))}
              />
            ))}
          </div>
        </Tail>
      ) : (
        <p className="m-auto max-w-xs p-6 text-center text-sm text-muted">
          {isLoading ? 'Loading…' : INTRODUCTION}
        </p>
      )}
      <div className="mx-auto flex w-full max-w-reading shrink-0 flex-col gap-2 p-3 pt-1 text-sm">
        <Failure>{error}</Failure>
        <QuestionBox
          ref={box}
          sessionId={session.id}
          isFocused={isFocused}
          isFollowUp={chat !== undefined}
          onAsk={(text) => setParams({ chat: ask(session, text, chat?.id ?? params.chat) })}
        />
      </div>
    </>
  );
}
