import { firstListeners } from './input-isolation.js';

const controls = 'button, a, summary, label';
/** Pressing one of these twice does no harm. An owner's own node may well count on it. */
const repeatable = '[aria-expanded], summary, label, .show-all, [part=result]';

/** Not every touch screen counts its clicks, so two taps this close count as a double one. */
const [doubleTapMs, doubleTapPixels] = [350, 24];

/**
 * Call it with each click in the panel. A pressed control often vanishes, and the second half of a double click would
 * press whatever slides into its place, even on the page behind.
 */
export function dropSecondClick(first: MouseEvent) {
  const path = first.composedPath().filter((node) => node instanceof Element);
  const control = path.find((element) => element.matches(controls));
  if (!control) return;
  const mayRepeat = path.some((element) => element.matches(repeatable));
  // The first half may have been on the page, or on text that has since moved.
  if (first.detail > 1 && !mayRepeat) drop(first);
  // A click by keyboard has no count.
  if (first.detail !== 1) return;
  const isTouch = matchMedia('(pointer: coarse)').matches;
  const onNext = (event: Event) => {
    if (!(event instanceof MouseEvent) || !/^(mousedown|click|dblclick)$/.test(event.type) || !event.detail)
      return;
    const isNear = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < doubleTapPixels;
    const isSecond =
      event.detail > 1 || (isTouch && isNear && event.timeStamp - first.timeStamp < doubleTapMs);
    if (!isSecond) firstListeners.delete(onNext);
    else if (!mayRepeat || !event.composedPath().includes(control)) drop(event);
  };
  firstListeners.add(onNext);
}

function drop(event: Event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}
