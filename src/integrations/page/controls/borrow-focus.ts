import { ToolError } from '../../../sdk/index.js';
import { flatClosest, focusedElement } from './flat-tree.js';
import { focus } from './gestures.js';
import { waitFor } from './settle.js';

const typingPauseMs = 800;
const longestWaitMs = 5000;
const attempts = 3;
let typedAt = -Infinity;

/**
 * Runs work that needs the focus, and then gives the focus back. A key that the visitor presses meanwhile goes
 * where they were typing, and never into the field. The work is then stopped, and started again once they pause.
 */
export async function borrowFocus<T>(
  field: Element,
  work: (signal: AbortSignal) => Promise<T>,
  signal: AbortSignal,
): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    const home = focusedElement();
    const interruption = new AbortController();
    const onKey = (event: KeyboardEvent): void => {
      if (!event.isTrusted || !home?.matches(':read-write')) return;
      typedAt = performance.now();
      if (focusedElement() === home) return;
      // The character goes to whatever has the focus when this event ends.
      event.stopImmediatePropagation();
      if (event.key === 'Enter') event.preventDefault();
      focus(home);
      interruption.abort(new ToolError('The visitor is typing, so the field was not filled. Try again.'));
    };
    addEventListener('keydown', onKey, true);
    try {
      await waitFor(() => performance.now() - typedAt > typingPauseMs, longestWaitMs, signal);
      return await work(AbortSignal.any([signal, interruption.signal]));
    } catch (error) {
      if (!interruption.signal.aborted || attempt === attempts) throw error;
    } finally {
      removeEventListener('keydown', onKey, true);
      // Going back into the field could open its popup again.
      if (home !== field && !flatClosest(focusedElement(), 'agent-chat')) focus(home);
    }
  }
}
