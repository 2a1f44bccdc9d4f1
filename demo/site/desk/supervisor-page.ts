import { html, nothing } from 'lit';
import { repeat } from 'lit/directives/repeat.js';
import { type Case, longestText, type Queue, type Refund, type Review } from '../../desk/records.js';
import { supervisorAboveCents } from '../../desk/rules.js';
import { capitalize, dayName, exactMoney, money } from '../format.js';
import { type DeskClient, DeskRefusal } from './desk-client.js';

const badges: Record<Review['status'], [tone: string, label: string]> = {
  waiting: ['damaged', 'Waiting'],
  approved: ['shipped', 'Approved, not yet paid'],
  paid: ['delivered', 'Approved and paid'],
  rejected: ['refunded', 'Rejected'],
  withdrawn: ['', 'Withdrawn'],
};

export function supervisorPage(desk: DeskClient, refresh: () => Promise<void>) {
  let lastAction = '';

  async function decide(review: Review, button: HTMLButtonElement, approved: boolean) {
    const field = button.form?.elements.namedItem('reason') as HTMLInputElement;
    const reason = field.value.trim();
    field.setCustomValidity(approved || reason ? '' : 'Give the customer a reason.');
    if (!field.reportValidity()) return;
    try {
      await desk.decide(review.id, reason ? { approved, reason } : { approved: true });
      lastAction = `${approved ? 'Approved' : 'Rejected'} ${exactMoney(review.amountCents)} for ${review.orderId}.`;
    } catch (error) {
      lastAction =
        error instanceof DeskRefusal ? error.message : 'The decision was not confirmed. Try again.';
    }
    await refresh();
    // The card that had the focus has gone.
    if (!button.isConnected) document.getElementById('waiting')?.focus();
  }

  const action = (review: Review, approved: boolean) => (event: Event) =>
    decide(review, event.currentTarget as HTMLButtonElement, approved);

  // Neither button submits, so that Enter in the field decides nothing.
  const reviewCard = (review: Review, index: number) => html`
    <form class="card review" aria-label="Refund for ${review.orderId}" @submit=${(event: Event) => event.preventDefault()}>
      <header>
        <div>
          <h3>${review.orderId} · ${review.customerName}</h3>
          <p class="caption">${review.items.join(', ')}</p>
        </div>
        <strong class="amount">${exactMoney(review.amountCents)}</strong>
      </header>
      <dl class="facts">
        <div><dt>Delivered</dt><dd>${dayName(review.deliveredOn)}</dd></div>
        <div><dt>Requested</dt><dd>${dayName(review.requestedOn)}</dd></div>
        <div><dt>Refunded before</dt><dd>${exactMoney(review.earlierCents)}</dd></div>
        
      </dl>
      <figure class="quotation">
        <figcaption class="caption">The request, as the assistant passed it on. It has not been checked</figcaption>
        <blockquote>${review.request}</blockquote>
      </figure>
      <div class="filters">
        <div class="field search">
          <label for="reason-${index}">Reason for the customer (needed to reject)</label>
          <input id="reason-${index}" name="reason" maxlength=${longestText} autocomplete="off"
            @input=${(event: Event) => (event.target as HTMLInputElement).setCustomValidity('')} />
        </div>
        <button class="button" type="button" @click=${action(review, false)}>Reject</button>
        <button class="button primary" type="button" @click=${action(review, true)}>Approve</button>
      </div>
    </form>`;

  return ({ reviews, refunds, cases }: Queue) => {
    const waiting = reviews.filter(({ status }) => status === 'waiting');
    const decided = reviews.filter(({ status }) => status !== 'waiting');
    return html`
      <div class="page-heading">
        <div>
          <h1>Supervisor</h1>
          <span class="badge">Sample data</span>
          <p class="caption">
            Refunds over ${money(supervisorAboveCents)} on one order. An approved one is paid when the customer’s chat is open.
          </p>
        </div>
      </div>
      <section class="queue" aria-labelledby="waiting">
        <header>
          <h2 id="waiting" tabindex="-1">Waiting for you (${waiting.length})</h2>
          <p class="caption" role="status">${lastAction}</p>
        </header>
        ${repeat(waiting, ({ id }) => id, reviewCard)}
        ${waiting.length ? nothing : html`<p class="empty-queue">Nothing is waiting. Ask for a large refund at the <a href="/refunds">refund desk</a>.</p>`}
      </section>
      ${history('Closed requests', decided.map(decidedLine))}
      ${history('Refunds paid', refunds.map(refundLine))}
      ${history('Exchanges and complaints', cases.map(caseLine))}`;
  };
}

const history = (title: string, lines: unknown[]) =>
  lines.length
    ? html`
      <section class="card" aria-label=${title}>
        <header><h2>${title}</h2></header>
        <ul class="lines">${lines.toReversed()}</ul>
      </section>`
    : nothing;

const line = (lead: string, detail: string, end: unknown) =>
  html`<li><span>${lead} <span class="caption">${detail}</span></span>${end}</li>`;

function decidedLine({ orderId, amountCents, status, reason = '' }: Review) {
  const [tone, label] = badges[status];
  return line(
    `${orderId} · ${exactMoney(amountCents)}`,
    reason,
    html`<span class="badge ${tone}">${label}</span>`,
  );
}

const refundLine = ({ id, orderId, items, amountCents }: Refund) =>
  line(`${id} · ${orderId}`, items.join(', '), html`<span class="amount">${exactMoney(amountCents)}</span>`);

const caseLine = ({ id, orderId, kind, request }: Case) =>
  line(`${id} · ${orderId}`, request, html`<span class="badge">${capitalize(kind)}</span>`);
