import { Lazy } from './lazy.js';

/** All that a plan, its approvals and an answer can do without. */
export const extras = new Lazy(() => import('./extras.js'));

/** The floating and docked modes. */
export const overlay = new Lazy(() => import('./overlay/overlay.js'));

export const results = new Lazy(() => import('./results/results.js'));

/** The panel stays unseen for its language, so English soon stands in. */
export const chinese = new Lazy(() => import('./locales/chinese.js'), 2000);
