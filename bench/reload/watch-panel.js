// Runs in the page, and treats both widgets alike.

/** Every match, in shadow roots too. */
export function findAll(root, selector) {
  const hosts = [...root.querySelectorAll(':defined')].filter((element) => element.shadowRoot);
  return [...root.querySelectorAll(selector), ...hosts.flatMap((host) => findAll(host.shadowRoot, selector))];
}

function isInView(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return height > 0 && top >= 0 && bottom <= innerHeight;
}

/**
 * Resolves to the time from the start of navigation to the end of the first frame that shows the composer and,
 * if there is one, the newest answer as Markdown. That answer has `newest` in bold.
 */
export async function timeToUsable(composer, newest) {
  const shows = (selector, text = '') =>
    findAll(document, selector).some((element) => element.textContent.includes(text) && isInView(element));
  do await new Promise(requestAnimationFrame);
  while (!(shows(composer) && (!newest || shows('strong', newest))));
  // A task that is queued from a frame's callback runs once that frame is painted.
  await scheduler.postTask(() => {}, { priority: 'user-blocking' });
  return performance.now();
}
