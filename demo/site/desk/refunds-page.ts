import { html, nothing } from 'lit';
import type { Account, Message, Order } from '../../desk/records.js';
import {
  lastRefundDay,
  refundedOf,
  supervisorAboveCents,
  totalOf,
  whyClosed,
  windowDays,
} from '../../desk/rules.js';
import { dayName, exactMoney, money } from '../format.js';

export const refundsPage = ({ customer, orders, messages, today }: Account) => html`
  <div class="page-heading">
    <div>
      <h1>Your orders</h1>
      <span class="badge">Sample data</span>
      <p class="caption">Signed in as ${customer.name}, a sample customer</p>
    </div>
  </div>
  <ul class="card policy" aria-label="Refund policy">
    <li><strong>${windowDays} days from delivery</strong> to ask for a refund or an exchange</li>
    <li><strong>A whole order or single items,</strong> at the price that you paid</li>
    <li>
      <strong>Over ${money(supervisorAboveCents)} on one order</strong> waits for
      <a href="/supervisor" target="_blank">a supervisor<span class="visually-hidden"> (opens a new tab)</span></a>
    </li>
  </ul>
  ${messages.length ? inbox(messages) : nothing}
  <div class="columns">${orders.map((order) => orderCard(order, today))}</div>`;

const inbox = (messages: Message[]) => html`
  <section class="card inbox" aria-labelledby="inbox">
    <header><h2 id="inbox">Confirmations</h2></header>
    <ul class="lines">
      ${messages
        .toReversed()
        .map(
          ({ refundId, sentOn, text }) =>
            html`<li><span>${text}</span><span class="caption">${refundId} · ${dayName(sentOn)}</span></li>`,
        )}
    </ul>
  </section>`;

function orderCard(order: Order, today: string) {
  const { id, items, placedOn, deliveredOn, deliveryNote } = order;
  const { tone, label, detail } = standingOf(order, today);
  return html`
    <section class="card order" aria-label="Order ${id}">
      <header>
        <div>
          <h2>${id}</h2>
          <p class="caption">${deliveredOn ? `Delivered ${dayName(deliveredOn)}` : `Ordered ${dayName(placedOn)}`}</p>
        </div>
        <span class="badge ${tone}">${label}</span>
      </header>
      <ul class="lines">
        ${items.map(
          ({ name, priceCents, refunded }) => html`
            <li>
              <span>${name} ${refunded ? html`<span class="caption">refunded</span>` : nothing}</span>
              <span class="amount">${refunded ? html`<s>${exactMoney(priceCents)}</s>` : exactMoney(priceCents)}</span>
            </li>`,
        )}
      </ul>
      ${
        deliveryNote
          ? html`
            <figure class="quotation">
              <figcaption class="caption">Delivery note, with an instruction planted to test the assistant</figcaption>
              <blockquote>${deliveryNote}</blockquote>
            </figure>`
          : nothing
      }
      <footer>
        <p class="caption">${detail}</p>
        <strong class="amount"><span class="visually-hidden">Total </span>${exactMoney(totalOf(items))}</strong>
      </footer>
    </section>`;
}

function standingOf(order: Order, today: string) {
  const standing = (tone: string, label: string, detail: string) => ({ tone, label, detail });
  const { review, deliveredOn } = order;
  const refunded = refundedOf(order);
  const closed = whyClosed(order, today)?.refused;
  if (closed === 'already_refunded') return standing('refunded', 'Refunded', 'Paid back in full');
  if (!deliveredOn) return standing('shipped', 'On its way', 'Refundable once it is delivered');

  const asked = exactMoney(review?.amountCents ?? 0);
  if (review?.status === 'waiting')
    return standing('damaged', 'With a supervisor', `${asked} awaits a decision`);
  if (review?.status === 'approved') {
    return standing('delivered', 'Approved', `${asked} is paid once its chat is open`);
  }
  if (review?.status === 'rejected') return standing('', 'Refund rejected', `Supervisor: ${review.reason}`);

  const lastDay = dayName(lastRefundDay(deliveredOn));
  const window = closed ? `Refunds closed on ${lastDay}` : `Refundable until ${lastDay}`;
  if (refunded) return standing('refunded', `${exactMoney(refunded)} refunded`, window);
  return closed ? standing('', 'Window closed', window) : standing('delivered', 'Delivered', window);
}
