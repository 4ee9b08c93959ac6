import {
  type ComponentProps,
  type CSSProperties,
  createContext,
  createElement,
  type ReactNode,
  use,
  useCallback,
  useEffect,
  useState,
} from 'react';
import { flushSync } from 'react-dom';

/** Within it, text that is off screen stays in the page, so that a match in it can be found. */
export const KeepDrawn = createContext(false);

const undrawn: (() => void)[] = [];

/** One part per task, the last first: a conversation is read from its end. */
function drawNext(): void {
  const draw = undrawn.pop();
  if (undrawn.length > 0) setTimeout(drawNext);
  if (draw) flushSync(draw);
}

function useTurnToDraw(atOnce: boolean): boolean {
  const [drawn, setDrawn] = useState(atOnce);
  useEffect(() => {
    if (!drawn && undrawn.push(() => setDrawn(true)) === 1) setTimeout(drawNext);
  }, [drawn]);
  return drawn;
}

/**
 * Where a part lies. All but the `last` are laid out only on screen, and a `far` one is also drawn
 * in a later task. So neither opening nor streaming a long text costs more than a short one.
 */
export type Place = 'last' | 'near' | 'far';

const lazily = (height: number, isLazy: boolean): CSSProperties => ({
  containIntrinsicHeight: `auto ${height}px`,
  contentVisibility: isLazy ? 'auto' : undefined,
});

interface PartProps extends Pick<ComponentProps<'ol'>, 'className' | 'start'> {
  as?: 'div' | 'span' | 'ul' | 'ol' | 'tbody';
  place: Place;
  /** Its likely height in pixels, which holds its place until it has been laid out. */
  height: number;
  children: ReactNode;
}

/** A run of blocks, rows or lines. */
export function Part({ as: Tag = 'div', place, height, children, ...rest }: PartProps) {
  const drawn = useTurnToDraw(place !== 'far');
  const style = { ...lazily(height, place !== 'last'), minHeight: drawn ? undefined : height };
  return (
    <Tag style={style} {...rest}>
      {drawn && children}
    </Tag>
  );
}

const GROUP_SIZE = 16;

interface GroupProps {
  as: 'div' | 'span' | 'table';
  isLast: boolean;
  height: number;
  children: () => ReactNode;
}

/** Empty while off screen: Chromium walks even skipped elements whenever a part is added. */
function Group({ as, isLast, height, children: draw }: GroupProps) {
  const [skippedHeight, setSkippedHeight] = useState<number>();
  const heldHeight = use(KeepDrawn) ? undefined : skippedHeight;
  const listen = useCallback((element: HTMLElement | null) => {
    element?.addEventListener('contentvisibilityautostatechange', (event) => {
      if (event.target !== element) return;
      const { skipped } = event as ContentVisibilityAutoStateChangeEvent;
      setSkippedHeight(skipped ? element.offsetHeight : undefined);
    });
  }, []);
  const style = { ...lazily(height, !isLast), display: 'block', height: heldHeight };
  return createElement(as, { ref: listen, style }, heldHeight === undefined && draw());
}

interface GroupsProps<Content> {
  parts: Content[];
  as?: GroupProps['as'];
  partHeight: number;
  /** Wraps the first group, which otherwise has no element of its own. */
  first?: (parts: ReactNode) => ReactNode;
  children: (part: Content, place: Place, index: number) => ReactNode;
}

/** Draws any number of parts, and keeps a bounded number of them in the page. */
export function PartGroups<Content>(props: GroupsProps<Content>) {
  const { parts, as = 'div', partHeight, first = (drawn) => drawn, children: draw } = props;
  const placeOf = (index: number): Place =>
    (['last', 'near'] as const)[parts.length - 1 - index] ?? 'far';
  const drawGroup = (start: number) =>
    parts
      .slice(start, start + GROUP_SIZE)
      .map((part, offset) => draw(part, placeOf(start + offset), start + offset));

  const laterGroups = Math.ceil(parts.length / GROUP_SIZE) - 1;
  const later = Array.from({ length: laterGroups }, (_, index) => (
    <Group key={index} as={as} isLast={index === laterGroups - 1} height={GROUP_SIZE * partHeight}>
      {() => drawGroup((index + 1) * GROUP_SIZE)}
    </Group>
  ));
  return (
    <>
      {first(drawGroup(0))}
      {later}
    </>
  );
}
