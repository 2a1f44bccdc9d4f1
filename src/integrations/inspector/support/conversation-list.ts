import { html, nothing, type TemplateResult } from 'lit';
import { live } from 'lit/directives/live.js';
import type { SupportEntry, SupportFilter } from '../../../shared/session-protocol.js';
import { clip, clock } from '../element/format.js';

/** Each status of a run, with the inspector's word for it and the CSS class that colours it. */
const statuses = new Map([
  ['failed', ['Failed', 'failed']],
  ['limited', ['At a limit', 'limited']],
  ['stopped', ['Stopped', 'stopped']],
  ['waiting', ['Waiting', 'waiting']],
  ['running', ['Running', 'running']],
  ['queued', ['Not started', 'pending']],
  ['completed', ['Succeeded', 'succeeded']],
]);

/** `change` gets the fields that changed, and whether the person may still be typing. */
export function renderFilters(
  { user = '', status, rating, isReported = false }: SupportFilter,
  change: (fields: SupportFilter, isTyping?: boolean) => void,
): TemplateResult {
  const field = ({ target }: Event) => target as HTMLInputElement;
  const onUser = (event: Event) => change({ user: field(event).value.trim() || undefined }, true);
  const select = (name: string, label: string, chosen: string | undefined, choices: string[][]) => html`
    <div>
      <label for=${name}>${label}</label>
      <select id=${name} @change=${(event: Event) => change({ [name]: field(event).value || undefined })}>
        ${[['', 'Any'], ...choices].map(([value, words]) => html`<option value=${value} .selected=${live(value === (chosen ?? ''))}>${words}</option>`)}
      </select>
    </div>`;
  const statusChoices = [...statuses].map(([value, [words = '']]) => [value, words]);
  const ratingChoices = ['down', 'up'].map((value) => [value, `Thumbs ${value}`]);
  return html`<div class="filters" role="search" aria-label="Conversations">
    <div class="user">
      <label for="user">User id</label>
      <input id="user" type="search" .value=${user} placeholder="The whole id" autocomplete="off" autocapitalize="off" spellcheck="false" @input=${onUser} />
    </div>
    ${select('status', 'Last run', status, statusChoices)}
    ${select('rating', 'Rating', rating, ratingChoices)}
    <label class="option">
      <input type="checkbox" .checked=${live(isReported)} @change=${(event: Event) => change({ isReported: field(event).checked || undefined })} />
      Reported only
    </label>
  </div>`;
}

export function renderRow(entry: SupportEntry, open: () => void): TemplateResult {
  const { title, user, session, status = '', rating, isReported, updatedAt } = entry;
  const [words, tone] = statuses.get(status) ?? ['Unknown', ''];
  return html`<li>
    <button class="entry" @click=${open}>
      <span class="subject"><bdi>${clip(title)}</bdi></span>
      <span class="marks">
        ${isReported ? html`<span class="badge status waiting">Reported</span>` : nothing}
        ${rating ? html`<span class="badge status ${rating === 'up' ? 'succeeded' : 'failed'}">Thumbs ${rating}</span>` : nothing}
        <span class="badge status ${tone}">${words}</span>
      </span>
      <span class="who muted"><bdi>${clip(user)}</bdi> · <bdi>${clip(session)}</bdi></span>
      <span class="when muted">${clock(updatedAt)}</span>
    </button>
  </li>`;
}
