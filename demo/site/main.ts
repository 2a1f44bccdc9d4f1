import { render } from 'lit';
import { connectAssistant } from './connect-assistant.js';
import { createDashboardView } from './dashboard-view.js';
import { createSalesStore } from './data/sales-store.js';
import { slot } from './ui/notices.js';
import { openStorage } from './ui/open-storage.js';
import { ordersPage } from './ui/orders-page.js';
import { overviewPage } from './ui/overview-page.js';

const page = document.body.dataset.page === 'orders' ? 'orders' : 'overview';
const storage = openStorage();
const store = createSalesStore({ storage, onChange: redraw });
const view = createDashboardView({
  page,
  storage,
  onChange(change) {
    redraw();
    if (change !== 'chart-added') return;
    document.querySelector('.assistant-charts .card:last-child')?.scrollIntoView({ block: 'nearest' });
  },
});
const content = page === 'orders' ? ordersPage(store, view, redraw) : overviewPage(store, view);

redraw();
// Another tab changed something, or this page is back from the back/forward cache.
addEventListener('storage', redraw);
addEventListener('pageshow', (event) => event.persisted && redraw());
slot('reset').addEventListener('click', () => {
  store.clearRefunds();
  view.reset();
});
await connectAssistant(store, view);

function redraw() {
  render(content(), slot('page'));
}
