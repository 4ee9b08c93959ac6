import { useState } from 'react';
import type { TelegramPairing } from '../../../contract/telegram.ts';
import { formatDuration } from '../../../core/format.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useChange } from '../../ui/use-change.ts';
import { useNow } from '../../ui/use-now.ts';
import { QrCode } from '../remote/QrCode.tsx';

function Code({ pairing, renew }: { pairing: TelegramPairing; renew: () => void }) {
  const { url, code, expiresAt } = pairing;
  const leftMs = expiresAt - useNow(1000);
  if (leftMs <= 0) return <Button onClick={renew}>This code has expired. Make another</Button>;
  return (
    <div className="flex flex-col items-center gap-2 self-stretch text-center">
      <QrCode text={url} label="QR code of the pairing link" />
      <p className="text-muted">
        Scan this or{' '}
        <a href={url} target="_blank" rel="noreferrer" className="text-ink underline">
          open Telegram
        </a>
        , then press Start. Or send the bot:
      </p>
      <div className="flex items-center gap-1">
        <output aria-label="Pairing message" className="font-mono text-xs wrap-anywhere">
          /start {code}
        </output>
        <CopyButton label="Copy the message" text={`/start ${code}`} />
      </div>
      <p className="text-xs text-muted">
        Works once, for {formatDuration(Math.floor(leftMs / 1000) * 1000)} more.
      </p>
    </div>
  );
}

export function PairChat() {
  const [pairing, setPairing] = useState<TelegramPairing>();
  const { change, error } = useChange();
  const pair = () => change(async () => setPairing(await api.telegram.pair()));
  return (
    <div className="flex flex-col items-start gap-2">
      {pairing ? (
        <Code pairing={pairing} renew={pair} />
      ) : (
        <Button variant="primary" onClick={pair}>
          Pair a chat
        </Button>
      )}
      <Failure>{error}</Failure>
    </div>
  );
}
