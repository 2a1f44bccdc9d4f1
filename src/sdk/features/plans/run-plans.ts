// The lazy part of plans, with the parser and the interpreter. Import it only through `run/lazy-parts.ts`.
export { acceptPlan } from './accept-plan.js';
export { advanceScript } from './advance-script.js';
export { checkBatch } from './check-batch.js';
export { previewPlan } from './preview-plan.js';
