import type { ReactiveElement } from 'lit';
import { Lazy } from '../lazy.js';

// These parts are imported from the transcript and not from the outer element. A bundler then knows that the
// transcript has loaded first, and leaves the code that they share with it in the transcript's file.

export const markdown = new Lazy(() => import('../markdown/markdown.js'));

/** Plans, steps and the approval card. They load apart from Markdown, so that an approval never waits for the lexer. */
export const plansAndCards = new Lazy(() => import('../plan/plans-and-cards.js'));

/** Everything that a plan, an approval and an answer can do without. */
export const extras = new Lazy(() => import('./extras.js'));

/** Tables, charts and the site owner's renderers. */
export const results = new Lazy(() => import('../results/results.js'));

/** The buttons of Undo, and an undo's place in the conversation. */
export const undoViews = new Lazy(() => import('../undo/undo-views.js'));

/** The form for a comment on an answer, or a report of the conversation. */
export const feedbackForm = new Lazy(() => import('../feedback/feedback-form.js'));

/**
 * Fetches what a reply may need, so that it is on the page if the connection drops later. Call it whenever the
 * conversation has a run. It does nothing offline, since a browser may remember a failed import until a reload.
 */
export function preloadReplyParts(host: ReactiveElement) {
  if (navigator.onLine) for (const part of [plansAndCards, markdown]) part.use(host);
}
