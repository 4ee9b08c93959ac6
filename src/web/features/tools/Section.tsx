import type { ReactNode } from 'react';

interface Props {
  title: string;
  action: ReactNode;
  /** Stays in view below the part that scrolls. */
  end?: ReactNode;
  children: ReactNode;
}

/** A tool's input or output, in a box that scrolls once it is tall. */
export function Section({ title, action, end, children }: Props) {
  return (
    <div className="overflow-hidden rounded-lg border border-line bg-sunken">
      <div className="-mb-1.5 flex items-center justify-between pt-0.5 pr-1 pl-3">
        <span className="text-xs text-muted">{title}</span>
        {action}
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls */}
      <div tabIndex={0} className="max-h-96 overflow-y-auto -outline-offset-2">
        {children}
      </div>
      {end}
    </div>
  );
}
