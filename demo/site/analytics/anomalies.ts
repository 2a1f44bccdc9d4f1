import { t } from '../../language.js';
import { addMonths, monthRange } from '../data/calendar.js';
import type { Order, Region } from '../data/catalog.js';
import { count, money } from '../format.js';
import { nameOf } from '../names.js';
import { type Grouping, membersOf, percent, selectOrders, type Totals, totalsOf } from './totals.js';

/** A month is judged against the median of this many before it, which one bad month cannot drag down. */
export const baselineMonths = 3;

export interface Anomaly {
  kind: 'regionOrdersDrop' | 'repSalesDrop' | 'repRefundRate' | 'productNoSales';
  name: string;
  region?: Region;
  /** The revenue missed or refunded, which is what severity measures. */
  impactCents: number;
  severity: 'high' | 'medium' | 'low';
  finding: string;
}

interface Subject {
  name: string;
  now: Totals;
  usual: Totals;
  /** This month's orders: the subject's own, and everyone's. */
  own: readonly Order[];
  everyone: Totals;
}

interface Check {
  kind: Anomaly['kind'];
  grouping: Grouping;
  test(subject: Subject): Pick<Anomaly, 'finding' | 'impactCents'> | undefined;
}

const shortfall = ({ now, usual }: Subject) => Math.max(0, usual.revenueCents - now.revenueCents);

const checks: readonly Check[] = [
  {
    kind: 'regionOrdersDrop',
    grouping: 'region',
    test(subject) {
      const { name, now, usual } = subject;
      const fall = percent(usual.orders - now.orders, usual.orders);
      if (fall < 20) return;
      const finding = t(
        `${name} took ${count(now.orders)} orders, ${fall}% below its usual ${count(usual.orders)}.`,
        `${nameOf(name)}接到 ${count(now.orders)} 个订单，比平常的 ${count(usual.orders)} 个少 ${fall}%。`,
      );
      return { finding, impactCents: shortfall(subject) };
    },
  },
  {
    kind: 'repSalesDrop',
    grouping: 'rep',
    test(subject) {
      const { name, now, usual } = subject;
      const fall = percent(shortfall(subject), usual.revenueCents);
      if (fall < 50) return;
      const finding = t(
        `${name} sold ${money(now.revenueCents)}, ${fall}% below the usual ${money(usual.revenueCents)}.`,
        `${name} 的销售额为 ${money(now.revenueCents)}，比平常的 ${money(usual.revenueCents)} 低 ${fall}%。`,
      );
      return { finding, impactCents: shortfall(subject) };
    },
  },
  {
    kind: 'repRefundRate',
    grouping: 'rep',
    test({ name, now, own, everyone }) {
      const rate = percent(now.refunds, now.orders);
      const others = percent(everyone.refunds - now.refunds, everyone.orders - now.orders);
      if (now.refunds < 5 || rate < 15 || rate < others * 3) return;
      const refunded = selectOrders(own, { status: 'refunded' });
      return {
        finding: t(
          `${name} had ${rate}% of orders refunded, against ${others}% for other reps.`,
          `${name} 有 ${rate}% 的订单被退款，其他销售代表为 ${others}%。`,
        ),
        impactCents: refunded.reduce((sum, order) => sum + order.amountCents, 0),
      };
    },
  },
  {
    kind: 'productNoSales',
    grouping: 'product',
    test(subject) {
      const { name, now, usual } = subject;
      if (now.orders > 0 || usual.orders === 0) return;
      const finding = t(
        `${name} had no orders, against a usual ${count(usual.orders)}.`,
        `${nameOf(name)}没有订单，平常有 ${count(usual.orders)} 个。`,
      );
      return { finding, impactCents: shortfall(subject) };
    },
  },
];

/** What stood out in one complete month, the most severe first. */
export function anomaliesIn(orders: readonly Order[], month: string, region?: Region): Anomaly[] {
  const company = totalsOf(orders, monthRange(month));
  const inMonth = (offset: number) =>
    selectOrders(orders, { region, ...monthRange(addMonths(month, offset)) });
  const current = inMonth(0);
  const earlier = Array.from({ length: baselineMonths }, (_, index) => inMonth(-1 - index));

  return checks
    .flatMap(({ kind, grouping, test }) =>
      membersOf(grouping, region).flatMap((member) => {
        const only = { [grouping]: member.name };
        const own = selectOrders(current, only);
        const usual = medians(earlier.map((some) => totalsOf(some, only)));
        const found = test({ name: member.name, now: totalsOf(own), usual, own, everyone: company });
        return found ? [{ kind, ...member, ...found, severity: severityOf(found.impactCents, company) }] : [];
      }),
    )
    .sort((a, b) => b.impactCents - a.impactCents);
}

function severityOf(impactCents: number, company: Totals): Anomaly['severity'] {
  const share = percent(impactCents, company.revenueCents);
  return share >= 5 ? 'high' : share >= 2 ? 'medium' : 'low';
}

function medians(months: Totals[]): Totals {
  const median = (key: keyof Totals) =>
    months.map((totals) => totals[key]).sort((a, b) => a - b)[Math.floor(months.length / 2)] ?? 0;
  return {
    revenueCents: median('revenueCents'),
    orders: median('orders'),
    refunds: median('refunds'),
    units: median('units'),
  };
}
