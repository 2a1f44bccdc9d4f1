import { html } from 'lit';
import { changePercent, percent, type Totals } from '../analytics/totals.js';
import { count, money, signedPercent } from '../format.js';

/** A signed change, coloured by whether it is welcome. */
export function changeLabel(change: number | null, { riseIsGood = true, unit = '%' } = {}) {
  if (change === null) return html`<span class="change">n/a</span>`;
  const tone = change === 0 ? '' : change > 0 === riseIsGood ? 'good' : 'bad';
  return html`<span class="change ${tone}">${signedPercent(change).replace('%', unit)}</span>`;
}

const averageCents = ({ revenueCents, orders, refunds }: Totals) =>
  orders > refunds ? Math.round(revenueCents / (orders - refunds)) : 0;

const refundRate = ({ refunds, orders }: Totals) => percent(refunds, orders);

/** The four headline figures, each against `before` where there is one. */
export function keyFigures(now: Totals, before?: Totals) {
  const figure = (name: string, format: (value: number) => string, read: (totals: Totals) => number) =>
    card(name, format(read(now)), before && changeLabel(changePercent(read(now), read(before))));
  const refundChange =
    before && changeLabel(refundRate(now) - refundRate(before), { riseIsGood: false, unit: ' pts' });

  return html`
    <dl class="figures">
      ${figure('Net revenue', money, (totals) => totals.revenueCents)}
      ${figure('Orders', count, (totals) => totals.orders)}
      ${figure('Average order', money, averageCents)}
      ${card('Refund rate', `${refundRate(now).toFixed(1)}%`, refundChange)}
    </dl>`;
}

const card = (name: string, value: string, change: unknown) => html`
  <div class="card">
    <dt>${name}</dt>
    <dd class="value">${value}</dd>
    <dd class="caption">${change ? html`${change} vs previous` : 'No earlier period'}</dd>
  </div>`;
