import type { ReactNode } from 'react';

interface Props {
  title: string;
  children: ReactNode;
}

export function Panel({ title, children }: Props) {
  return (
    <section
      aria-label={title}
      className="flex min-w-0 flex-col gap-3 rounded-xl border border-line p-4"
    >
      <h2 className="font-medium">{title}</h2>
      {children}
    </section>
  );
}
