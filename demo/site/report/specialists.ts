import { defineSubAgent, defineTool, type Tool } from 'agent-chat';
import { t } from '../../language.js';
import { briefs } from '../../report/briefs.js';
import { changePercent, selectOrders, totalsOf } from '../analytics/totals.js';
import { addDays, type DateRange, dayNumber } from '../data/calendar.js';
import { customers, products } from '../data/catalog.js';
import { seededRandom } from '../data/random.js';
import type { SalesStore } from '../data/sales-store.js';
import { money } from '../format.js';
import { input } from '../tools/schemas.js';

const weekTo = (day: string): DateRange => ({ from: addDays(day, -6), to: day });
const leastWeeksOfCover = 2;

const lookUp = (name: string, title: string, description: string, execute: () => unknown) =>
  defineTool({ name, title, description, effect: 'read', inputSchema: input({}), execute });

function topCustomers(store: SalesStore) {
  const orders = selectOrders(store.orders(), weekTo(store.today));
  const spending = customers.map((name) => ({
    name,
    cents: totalsOf(orders.filter(({ customer }) => customer === name)).revenueCents,
  }));
  const top = spending.sort((a, b) => b.cents - a.cents).slice(0, 3);
  return { rows: top.map(({ name, cents }) => ({ name, revenue: money(cents) })) };
}

/** The demo has no warehouse, so the units on hand are drawn afresh for each day. */
function lowStock(store: SalesStore) {
  const random = seededRandom(dayNumber(store.today));
  const lastFourWeeks = { from: addDays(store.today, -27), to: store.today };
  const rows = products.flatMap(({ name }) => {
    const sold = selectOrders(store.orders(), { ...lastFourWeeks, product: name });
    const perWeek = sold.reduce((sum, { units }) => sum + units, 0) / 4;
    const onHand = Math.round(perWeek * (0.5 + random() * 6));
    const weeksOfCover = Math.round((onHand / perWeek) * 10) / 10;
    return weeksOfCover < leastWeeksOfCover ? [{ name, onHand, weeksOfCover }] : [];
  });
  return { rows };
}

function weekRevenue(store: SalesStore) {
  const week = weekTo(store.today);
  const now = totalsOf(store.orders(), week);
  const before = totalsOf(store.orders(), weekTo(addDays(store.today, -7)));
  const change = changePercent(now.revenueCents, before.revenueCents);
  return { ...week, revenue: money(now.revenueCents), orders: now.orders, changePercent: change };
}

/** Three sub-agents. Each has one tool, which the main agent cannot see. */
export const specialists = (store: SalesStore): Tool[] => [
  defineSubAgent({
    name: 'crmAgent',
    title: t('CRM agent', '客户管理智能体'),
    description: 'Ask CRM about customers and accounts.',
    instructions: briefs.crm,
    tools: [
      lookUp('topCustomers', t('Rank customers', '客户排名'), 'The top customers of the last 7 days.', () =>
        topCustomers(store),
      ),
    ],
  }),
  defineSubAgent({
    name: 'inventoryAgent',
    title: t('Inventory agent', '库存智能体'),
    description: 'Ask inventory about products and stock.',
    instructions: briefs.inventory,
    tools: [
      lookUp('lowStock', t('Check stock', '检查库存'), 'The products that run low.', () => lowStock(store)),
    ],
  }),
  defineSubAgent({
    name: 'salesAgent',
    title: t('Sales agent', '销售智能体'),
    description: 'Ask the sales analyst about revenue and orders.',
    instructions: briefs.sales,
    tools: [
      lookUp(
        'weekRevenue',
        t('Total the week', '汇总本周'),
        'Revenue of the last 7 days, and its change on the 7 before.',
        () => weekRevenue(store),
      ),
    ],
  }),
];
