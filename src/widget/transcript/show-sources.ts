import { html, nothing } from 'lit';
import type { RunState } from '../../sdk/index.js';
import type { WidgetElement } from '../controls/widget-element.js';
import { link, safeUrl } from '../markdown/safe-url.js';
import { isUnfinished } from '../session/activity.js';
import { extras } from './lazy-parts.js';

/** What a run's tools cited, once it has an answer. If the list's code cannot be loaded, plain links do. */
export function renderSources(host: WidgetElement, run: RunState) {
  const { sources } = run;
  if (!sources || !run.text || isUnfinished(run)) return nothing;
  const list = () => html`<agent-chat-sources part="sources" .sources=${sources}></agent-chat-sources>`;
  const plain = () =>
    sources.map(
      ({ title, url }) => html`<p class="muted">${link(url ? safeUrl(url) : undefined, title)}</p>`,
    );
  return host.lazily(extras, list, plain);
}
