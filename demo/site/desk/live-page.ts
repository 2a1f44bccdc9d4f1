import { html, render } from 'lit';
import { slot } from '../ui/notices.js';
import type { DeskClient } from './desk-client.js';

const refreshMs = 2000;

/** Draws the page from the backend and keeps it current. Returns a function that refreshes it at once. */
export function livePage<Data>(desk: DeskClient, load: () => Promise<Data>, view: (data: Data) => unknown) {
  const banner = slot('notices').appendChild(document.createElement('div'));
  const warn = (lead: string, detail: string) =>
    render(html`<p class="notice"><strong>${lead}</strong> ${detail}</p>`, banner);
  const advice = 'Check that npm start is still running.';
  let started = 0;
  let shown = 0;

  async function refresh() {
    const turn = ++started;
    const data = await load().catch(() => undefined);
    // A slow reply must not replace a newer one.
    if (turn < shown) return;
    shown = turn;
    if (data === undefined) return void warn('The refund desk is not answering.', advice);
    render(undefined, banner);
    render(view(data), slot('page'));
  }

  const refreshIfSeen = () => document.hidden || refresh();
  setInterval(refreshIfSeen, refreshMs);
  document.addEventListener('visibilitychange', refreshIfSeen);
  slot('reset').addEventListener('click', () =>
    desk.reset().then(refresh, () => warn('The sample data was not reset.', advice)),
  );
  void refresh();
  return refresh;
}
