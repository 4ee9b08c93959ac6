import { CircleAlert, X } from 'lucide-react';
import { Fragment, useEffect, useState } from 'react';
import { attempt } from './action.ts';
import { Button, IconButton } from './Button.tsx';
import { cx } from './cx.ts';
import { useDialogs } from './dialogs.ts';
import { dismissToast, type Toast, useToasts } from './toast.ts';

const NOTICE_MS = 4000;
/** For an error, and for an offer such as Undo. */
const LONG_MS = 12_000;

function ToastCard({ toast }: { toast: Toast }) {
  const { action } = toast;
  const [beingRead, setBeingRead] = useState(false);
  useEffect(() => {
    if (beingRead) return undefined;
    const lifetime = toast.isError || toast.action ? LONG_MS : NOTICE_MS;
    const timer = setTimeout(() => dismissToast(toast.message), lifetime);
    return () => clearTimeout(timer);
  }, [toast, beingRead]);

  return (
    <div
      role={toast.isError ? 'alert' : 'status'}
      onPointerEnter={() => setBeingRead(true)}
      onPointerLeave={() => setBeingRead(false)}
      onFocus={() => setBeingRead(true)}
      onBlur={() => setBeingRead(false)}
      className={cx(
        'pointer-events-auto flex max-w-md animate-rise items-center gap-2 py-1 pr-1 pl-3',
        'rounded-lg border border-line-strong bg-raised text-sm shadow-float',
      )}
    >
      {toast.isError && <CircleAlert aria-hidden size={15} className="text-danger" />}
      <p className="line-clamp-8 py-1 wrap-anywhere">{toast.message}</p>
      {action && (
        <Button
          size="sm"
          onClick={() => {
            dismissToast(toast.message);
            attempt(action.run);
          }}
        >
          {action.title}
        </Button>
      )}
      <IconButton label="Dismiss" icon={X} onClick={() => dismissToast(toast.message)} />
    </div>
  );
}

/** Draws the open dialogs and the toasts. */
export function Overlays() {
  const dialogs = useDialogs((state) => state.open);
  const toasts = useToasts((state) => state.toasts);
  return (
    <>
      {dialogs.map(({ key, node }) => (
        <Fragment key={key}>{node}</Fragment>
      ))}
      <div
        aria-live="polite"
        // Clear of the panes' toolbars and the message box: under them, or over the sidebar's foot.
        className={cx(
          'pointer-events-none fixed inset-x-3 top-52 z-50 flex flex-col items-end gap-2',
          'md:top-auto md:bottom-28 md:w-80 md:items-start',
        )}
      >
        {toasts.map((toast) => (
          <ToastCard key={toast.message} toast={toast} />
        ))}
      </div>
    </>
  );
}
