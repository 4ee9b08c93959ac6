import { CircleCheck, CircleDashed, type LucideIcon, Plus, Search, Unplug } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { LOCAL_HOST } from '../../../contract/choices.ts';
import type { FailedTask } from '../../../contract/schedules.ts';
import { plural } from '../../../core/format.ts';
import { INBOX_HEADINGS, inboxOf } from '../../../core/inbox.ts';
import { attempt } from '../../ui/action.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { useNow } from '../../ui/use-now.ts';
import { unreachableHosts, useHubStatus, useLive } from '../connection/status.ts';
import { PageHeader } from '../header/PageHeader.tsx';
import { NEW_SESSION } from '../palette/general.ts';
import { useFailedTasks } from '../schedules/use-failed-tasks.ts';
import { OPEN_SEARCH } from '../search/open.ts';
import { markSessions } from '../sessions/filing.ts';
import { useSessions } from '../sessions/store.ts';
import { isOwner } from '../sign-in/role.ts';
import { FailedTasks } from './FailedTasks.tsx';
import { Group, Heading } from './Group.tsx';
import { usePlaces } from './use-places.ts';
import { WaitingCard } from './WaitingCard.tsx';

function Remark(props: { icon: LucideIcon; title: string; children?: ReactNode }) {
  return (
    <div className="mx-auto flex max-w-sm flex-col items-center gap-1.5 py-8 text-center text-sm">
      <props.icon aria-hidden size={22} className="mb-1 text-muted" />
      <p className="font-medium">{props.title}</p>
      <p className="text-muted wrap-anywhere">{props.children}</p>
    </div>
  );
}

/** Why there is no card. It says that nothing needs you only when that is known. */
function NoCards({ hasFailures }: { hasFailures: boolean }) {
  const error = useSessions((list) => list.error);
  const isLoading = useSessions(({ status, history }) => status === 'loading' || !history.listed);
  const isEmpty = useSessions(({ placed }) => placed.length === 0);
  const isLive = useLive(LOCAL_HOST);
  const away = unreachableHosts(useHubStatus());
  if (error) {
    return (
      <Remark icon={Unplug} title="Sessions could not be listed">
        {error} Reload to try again.
      </Remark>
    );
  }
  if (isLoading) return <Remark icon={CircleDashed} title="Loading…" />;
  if (!isLive) {
    return (
      <Remark icon={CircleDashed} title="Not up to date">
        What needs you shows once the connection is back.
      </Remark>
    );
  }
  if (away.length > 0) {
    const title = hasFailures ? 'Not all is within reach' : 'Nothing within reach needs you';
    return (
      <Remark icon={hasFailures ? Unplug : CircleCheck} title={title}>
        {away.length === 1 ? away[0] : plural(away.length, 'machine')} cannot be reached. What waits
        there shows once it is back.
      </Remark>
    );
  }
  if (hasFailures) return null;
  if (isEmpty && !isOwner()) {
    return (
      <Remark icon={Unplug} title="No session is connected">
        On your computer, open a session and switch on Remote Control in its Environment card. Or
        turn on “Connect new sessions to Remote Control” in Settings.
      </Remark>
    );
  }
  return (
    <Remark icon={CircleCheck} title="Nothing needs you">
      Approvals and questions show here as they come.
    </Remark>
  );
}

function Inbox({ failedTasks }: { failedTasks: FailedTask[] }) {
  const placed = useSessions((list) => list.placed);
  const { needsYou, failed, done, working } = useMemo(() => inboxOf(placed), [placed]);
  const places = usePlaces(needsYou.map(({ id }) => id));
  const now = useNow(30_000);
  const markRead = (
    <Button variant="ghost" size="sm" onClick={() => attempt(() => markSessions(done, false))}>
      Mark all as read
    </Button>
  );
  return (
    <>
      <PageHeader title="Inbox">
        <IconButton
          label="Search"
          icon={Search}
          className="md:hidden"
          onClick={() => attempt(OPEN_SEARCH.run)}
        />
        {isOwner() && (
          <IconButton
            label="New session"
            icon={Plus}
            className="md:hidden"
            onClick={NEW_SESSION.run}
          />
        )}
      </PageHeader>
      <div data-inbox className="min-h-0 flex-1 overflow-y-auto overscroll-contain">
        <div className="mx-auto flex max-w-reading flex-col gap-4 px-3 pt-1 pb-6 md:pt-4">
          {places.length === 0 ? (
            <NoCards hasFailures={failed.length + failedTasks.length > 0} />
          ) : (
            <section aria-label={INBOX_HEADINGS.needsYou}>
              <Heading name={INBOX_HEADINGS.needsYou} count={needsYou.length} />
              <ul className="flex flex-col gap-3">
                {places.map((id) => (
                  <WaitingCard key={id} id={id} now={now} />
                ))}
              </ul>
            </section>
          )}
          <FailedTasks tasks={failedTasks} />
          <Group name={INBOX_HEADINGS.failed} sessions={failed} now={now} />
          <Group name={INBOX_HEADINGS.done} sessions={done} now={now} button={markRead} />
          <Group name={INBOX_HEADINGS.working} sessions={working} now={now} />
        </div>
      </div>
    </>
  );
}

function OwnerInbox() {
  return <Inbox failedTasks={useFailedTasks()} />;
}

export default function InboxPage() {
  return isOwner() ? <OwnerInbox /> : <Inbox failedTasks={[]} />;
}
