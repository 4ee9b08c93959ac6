// A double click or a held Enter acts once. The repeat would otherwise reach the same control, or
// whichever one the first action moved under the pointer or gave the focus to.

const REPEAT_INTERVAL_MS = 350;
const REPEAT_DISTANCE_PX = { touch: 16, mouse: 4 };

/** `data-repeatable` marks controls that are meant for rapid presses, such as zoom buttons. */
const REPEATABLE = '[data-repeatable], input[type=number]';

let lastClick: { x: number; y: number; time: number; wasRepeatable: boolean } | undefined;
let isTouch = false;
let isNewPress = false;

const isRepeatable = ({ target }: Event) =>
  target instanceof Element && target.closest(REPEATABLE) !== null;

/** Whether `event` is close to the last click in time and position. For events with no click count. */
export function isRepeatOfLastClick({ clientX, clientY, timeStamp }: MouseEvent): boolean {
  if (!lastClick || timeStamp - lastClick.time > REPEAT_INTERVAL_MS) return false;
  const distance = Math.hypot(clientX - lastClick.x, clientY - lastClick.y);
  return distance <= REPEAT_DISTANCE_PX[isTouch ? 'touch' : 'mouse'];
}

function handlePointerDown({ pointerType }: PointerEvent): void {
  isTouch = pointerType === 'touch';
  isNewPress = true;
}

function handleClick(event: MouseEvent): void {
  // `detail` is the click count, which is 0 for the keyboard and for scripts. A label forwards its
  // click to its control as a second event of the same press.
  if (event.detail === 0 || !isNewPress) return;
  isNewPress = false;
  // Not every touch browser counts taps.
  const isRepeat = event.detail > 1 || (isTouch && isRepeatOfLastClick(event));
  if (isRepeat && !(lastClick?.wasRepeatable && isRepeatable(event))) {
    event.preventDefault();
    event.stopImmediatePropagation();
    return;
  }
  const { clientX: x, clientY: y, timeStamp: time } = event;
  lastClick = { x, y, time, wasRepeatable: isRepeatable(event) };
}

function handleKeyDown(event: KeyboardEvent): void {
  const { repeat, key, target } = event;
  const isActivation =
    key === 'Enter' && target instanceof Element && target.matches('button, a, input');
  if (repeat && isActivation && !isRepeatable(event)) event.preventDefault();
}

export function ignoreRepeatedInput(): void {
  const options = { capture: true };
  addEventListener('pointerdown', handlePointerDown, options);
  addEventListener('click', handleClick, options);
  addEventListener('keydown', handleKeyDown, options);
}
