import { useCallback, useState } from 'react';
import { draftTest } from '../../../core/notice-wording.ts';
import { api } from '../../hub.ts';
import { Button } from '../../ui/Button.tsx';
import { Failure } from '../../ui/Failure.tsx';
import { useAnswer } from '../../ui/use-answer.ts';
import { useChange } from '../../ui/use-change.ts';
import { useChoices, workerRegistration } from './device.ts';
import { show } from './display.ts';
import { syncPush, usePush } from './push.ts';

async function sendTest(): Promise<void> {
  await syncPush();
  const { subscriptionId } = useChoices.getState();
  if (!subscriptionId || usePush.getState().problem) {
    return show(await workerRegistration(), { ...draftTest(Date.now()), seq: 0 }, true);
  }
  const [tried] = await api.notifications.test({ subscriptionId });
  if (tried?.problem) throw new Error(tried.problem);
}

function describePush({ isBusy, problem }: ReturnType<typeof usePush.getState>, isSet: boolean) {
  if (problem)
    return `They come only while Ropewalk is open, as push could not be set up: ${problem}`;
  if (isSet) return 'They also come by push while Ropewalk is closed.';
  return isBusy ? 'Setting up push…' : 'They come only while Ropewalk is open.';
}

/** How notifications get here, and a way to try it. */
export function Delivery() {
  const push = usePush();
  const id = useChoices(({ subscriptionId }) => subscriptionId);
  const askOwn = useCallback(
    async () => (await api.notifications.subscriptions()).find((each) => each.id === id),
    [id],
  );
  const { value: own, reload } = useAnswer(askOwn);
  const { change, error, isBusy } = useChange();
  const [wasSent, setWasSent] = useState(false);

  async function test(): Promise<void> {
    setWasSent(false);
    await sendTest().finally(reload);
    setWasSent(true);
  }

  return (
    <div className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <p className="min-w-0 flex-1 basis-56 text-muted wrap-anywhere">
          {describePush(push, id !== null)}
        </p>
        <Button aria-busy={isBusy} onClick={() => change(test)}>
          {isBusy ? 'Sending…' : 'Send a test'}
        </Button>
      </div>
      <output className="text-muted empty:hidden">
        {wasSent &&
          'Sent. If nothing shows, check Do Not Disturb, and that the system lets this browser notify.'}
      </output>
      <Failure>{error ?? own?.problem ?? undefined}</Failure>
    </div>
  );
}
