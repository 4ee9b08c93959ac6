import { CircleX } from 'lucide-react';
import type { ComponentType } from 'react';
import { Button } from './Button.tsx';
import { Notice } from './Notice.tsx';
import { loadedBy } from './on-demand.ts';
import { useAnswer } from './use-answer.ts';

interface Props<Given> {
  /** Made with `onDemand`. */
  load: () => Promise<{ default: ComponentType<Given> }>;
  /** As in "The board". */
  name: string;
  props: Given;
}

/** A component whose code is fetched when it is first shown. */
export function Lazy<Given extends object>({ load, name, props }: Props<Given>) {
  const { value = loadedBy(load), error } = useAnswer(load);
  if (value) return <value.default {...props} />;
  if (error === undefined) return null;
  const button = <Button onClick={() => location.reload()}>Reload</Button>;
  return (
    <div className="m-auto w-full max-w-reading">
      <Notice tone="danger" icon={CircleX} title={`${name} did not load`} button={button}>
        {error}
      </Notice>
    </div>
  );
}
