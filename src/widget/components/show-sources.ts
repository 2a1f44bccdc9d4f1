import { html, nothing } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { until } from 'lit/directives/until.js';
import type { RunState } from '../../sdk/index.js';
import { isUnfinished } from '../controllers/activity.js';
import { link, safeUrl } from '../markdown/safe-url.js';

/** What a run's tools cited, once it has an answer. If the list's code cannot be loaded, plain links do. */
export function renderSources(run: RunState) {
  const { sources } = run;
  if (!sources || !run.text || isUnfinished(run)) return nothing;
  const list = () => html`<agent-chat-sources part="sources" .sources=${sources}></agent-chat-sources>`;
  const plain = () =>
    sources.map(
      ({ title, url }) => html`<p class="muted">${link(url ? safeUrl(url) : undefined, title)}</p>`,
    );
  // Each new view of the run has a new list, and a second render would drop the visitor's place in it.
  return guard([JSON.stringify(sources)], () => until(import('./sources.js').then(list, plain)));
}
