import { html } from 'lit';
import { t } from '../../language.js';
import { changePercent, percent, type Totals } from '../analytics/totals.js';
import { count, money, signedPercent } from '../format.js';

/** A signed change, coloured by whether it is welcome. */
export function changeLabel(change: number | null, { riseIsGood = true, unit = '%' } = {}) {
  if (change === null) return html`<span class="change">${t('n/a', '无')}</span>`;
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
    before &&
    changeLabel(refundRate(now) - refundRate(before), { riseIsGood: false, unit: t(' pts', ' 个百分点') });

  return html`
    <dl class="figures">
      ${figure(t('Net revenue', '净收入'), money, (totals) => totals.revenueCents)}
      ${figure(t('Orders', '订单数'), count, (totals) => totals.orders)}
      ${figure(t('Average order', '平均订单金额'), money, averageCents)}
      ${card(t('Refund rate', '退款率'), `${refundRate(now).toFixed(1)}%`, refundChange)}
    </dl>`;
}

const card = (name: string, value: string, change: unknown) => html`
  <div class="card">
    <dt>${name}</dt>
    <dd class="value">${value}</dd>
    <dd class="caption">${change ? t(html`${change} vs previous`, html`较上期 ${change}`) : t('No earlier period', '没有可比的上期')}</dd>
  </div>`;
