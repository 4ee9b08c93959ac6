import { memo, useState } from 'react';
import { create } from 'zustand';
import { untilAnswered } from '../../../client/retry.ts';
import type { Tool } from '../../../contract/items.ts';
import { messageOf } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { PlainText } from './PlainText.tsx';
import { Section } from './Section.tsx';
import { countOf, stripAnsi } from './text.ts';

interface Loaded {
  parts: string[];
  /** Where the next part starts; null at the end. */
  next: number | null;
}

/** Kept outside the cards, which come and go as the list scrolls. */
const useLoaded = create<Record<string, Loaded | undefined>>(() => ({}));
const KEPT_OUTPUTS = 8;

function keep(key: string, loaded: Loaded): void {
  const others = Object.entries(useLoaded.getState()).filter(([other]) => other !== key);
  useLoaded.setState(
    { ...Object.fromEntries(others.slice(1 - KEPT_OUTPUTS)), [key]: loaded },
    true,
  );
}

async function withNextPart(id: string, itemId: string, loaded?: Loaded): Promise<Loaded> {
  // An output that had ended and has grown since is read again from its start.
  const from = loaded?.next ?? undefined;
  const { text, next } = await untilAnswered(() => api.conversation.output({ id, itemId, from }));
  return { parts: from === undefined ? [text] : [...(loaded?.parts ?? []), text], next };
}

interface Props {
  sessionId: string;
  itemId: string;
  tool: Tool;
}

export function ToolOutput({ sessionId, itemId, tool }: Props) {
  const key = `${sessionId}/${itemId}`;
  const loaded = useLoaded((all) => all[key]);
  const [loading, setLoading] = useState<{ error?: string }>();
  const parts = loaded?.parts ?? [tool.output];
  const shown = parts.reduce((sum, part) => sum + part.length, 0);

  async function showMore(): Promise<void> {
    setLoading({});
    try {
      keep(key, await withNextPart(sessionId, itemId, loaded));
      setLoading(undefined);
    } catch (error) {
      setLoading({ error: messageOf(error) });
    }
  }

  async function wholeOutput(): Promise<string> {
    if (shown >= tool.outputLength) return stripAnsi(parts.join(''));
    let all = await withNextPart(sessionId, itemId, loaded);
    while (all.next !== null) all = await withNextPart(sessionId, itemId, all);
    return stripAnsi(all.parts.join(''));
  }

  const more = shown < tool.outputLength && (
    <div className="flex flex-wrap items-center gap-x-2 border-t border-line py-1 pr-1 pl-3">
      <span className="mr-auto text-xs text-muted">
        Showing {countOf(shown)} of {countOf(tool.outputLength)} characters
      </span>
      {loading?.error && (
        <span role="alert" className="text-xs text-danger">
          {loading.error}
        </span>
      )}
      <Button
        size="sm"
        variant="ghost"
        disabled={loading && !loading.error}
        onClick={() => void showMore()}
      >
        Show more
      </Button>
    </div>
  );

  return (
    <Section
      title="Output"
      action={<CopyButton label="Copy output" text={wholeOutput} />}
      end={more}
    >
      <div className="px-3 py-2 font-mono text-xs leading-5">
        {parts.map((part, index) => (
          <OutputPart key={index} text={part} />
        ))}
      </div>
    </Section>
  );
}

const OutputPart = memo(function OutputPart({ text }: { text: string }) {
  return <PlainText text={stripAnsi(text)} />;
});
