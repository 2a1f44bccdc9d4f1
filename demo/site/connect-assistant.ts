import { instructions, pageContext, starters } from './assistant.js';
import type { DashboardView } from './dashboard-view.js';
import type { SalesStore } from './data/sales-store.js';
import { mountAssistant } from './mount-assistant.js';
import { createSalesTools } from './tools/sales-tools.js';
import { resultViews } from './ui/result-views.js';

/** Adds the sales assistant to the page, with the dashboard's tools. */
export const connectAssistant = (store: SalesStore, view: DashboardView) =>
  mountAssistant({
    heading: 'Sales assistant',
    placeholder: 'Ask about sales, reps or orders',
    starters: Object.values(starters),
    renderers: resultViews,
    options: {
      instructions,
      context: () => pageContext(store, view),
      tools: createSalesTools(store, view),
      factCheck: true,
    },
  });
