import { visibleBox } from './appearance.js';
import { frameOf } from './chips.js';

const shownMs = 1400;
const gap = 3;

/**
 * Scrolls a control into view and draws a ring around it for a moment. The ring is an empty, inert popover
 * beside `<body>`, so it is above dialogs and changes no layout. Styles set by script pass a strict CSP.
 */
export function mark(element: Element): void {
  const isBox = element instanceof HTMLInputElement && !/checkbox|radio|range/.test(element.type);
  const box = visibleBox(isBox ? frameOf(element) : element);
  const { top, bottom } = box.getBoundingClientRect();
  // An edge of the window may be under a sticky bar.
  const isClear = top > innerHeight * 0.1 && bottom < innerHeight * 0.9;
  box.scrollIntoView({ block: isClear ? 'nearest' : 'center', inline: 'nearest', behavior: 'instant' });
  if (document.hidden) return;

  const ring = document.createElement('div');
  Object.assign(ring, { popover: 'manual', inert: true, ariaHidden: 'true' });
  ring.toggleAttribute('data-agent-mark');
  // The white line keeps the ring visible on a dark or blue page. Forced colours keep only the outline.
  ring.style.cssText = `all: initial; position: fixed; z-index: 2147483647; pointer-events: none;
    outline: 2px solid #2563eb; box-shadow: 0 0 0 3px #fff, 0 0 0 7px #2563eb40;
    border-radius: ${(Number.parseFloat(getComputedStyle(box).borderRadius) || 2) + gap}px`;
  document.documentElement.append(ring);
  ring.showPopover?.();

  const follow = (): void => {
    const { x, y, width, height } = box.getBoundingClientRect();
    if (!width) ring.remove();
    if (!ring.isConnected) return;
    Object.assign(ring.style, {
      left: `${x - gap}px`,
      top: `${y - gap}px`,
      width: `${width + 2 * gap}px`,
      height: `${height + 2 * gap}px`,
    });
    requestAnimationFrame(follow);
  };
  follow();
  if (!matchMedia('(prefers-reduced-motion: reduce)').matches)
    ring.animate(
      { opacity: [0, 1, 1, 0], offset: [0, 0.08, 0.7, 1] },
      { duration: shownMs, fill: 'forwards', id: 'agent-chat' },
    );
  setTimeout(() => ring.remove(), shownMs);
}
