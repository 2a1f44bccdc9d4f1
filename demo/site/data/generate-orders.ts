import { addDays, addMonths, dayNumber, monthNumber, monthOf, monthRange } from './calendar.js';
import { customers, type Order, products, type Rep, reps, type Status } from './catalog.js';
import { type Incidents, incidentsOf } from './incidents.js';
import { cycle, seededRandom } from './random.js';

/** Counts the current month. */
export const monthsOfData = 18;

const daysToShip = 2;
const daysToDeliver = 5;
const daysToReturn = 7;
// One order in every 4 days arrives damaged and waits 12 days, so three are always waiting.
const damageEveryDays = 4;
const daysToSettleDamage = daysToDeliver + 12;

const seasons = [0.96, 0.97, 1, 1.01, 1.01, 1, 0.98, 0.98, 1.01, 1.03, 1.03, 1];

type Fate = 'kept' | 'returned' | 'damaged';
type Sale = Omit<Order, 'id' | 'status'> & { fate: Fate };

/** Every order up to today, oldest first. As days pass, only an order's status moves on. */
export function generateOrders(today: string): Order[] {
  return Array.from({ length: monthsOfData }, (_, index) => addMonths(today, index + 1 - monthsOfData))
    .flatMap(salesOfMonth)
    .filter((sale) => sale.date <= today)
    .map(({ fate, ...sale }) => ({
      ...sale,
      status: statusAt(dayNumber(today) - dayNumber(sale.date), fate),
    }));
}

function statusAt(age: number, fate: Fate): Status {
  if (age < daysToShip) return 'processing';
  if (age < daysToDeliver) return 'shipped';
  if (fate === 'damaged') return age < daysToSettleDamage ? 'damaged' : 'refunded';
  return fate === 'returned' && age >= daysToReturn ? 'refunded' : 'delivered';
}

function salesOfMonth(month: string): (Sale & { id: string })[] {
  const random = seededRandom(monthNumber(month));
  const incidents = incidentsOf(month);
  const days = tradingDays(month);
  const inStock = products.filter((product) => product.name !== incidents.unsoldProduct);

  const sales = reps.flatMap((rep) => {
    const count = Math.round(rep.pace * demand(month) * setback(rep, incidents) * (0.96 + random() * 0.08));
    const firstProduct = random() * inStock.length;
    return Array.from({ length: count }, (_, index) => {
      // Spread evenly over the days and the products, so that chance alone makes no anomaly.
      const position = (index + random()) / count;
      const { name, priceCents, units: range } = cycle(inStock, firstProduct + index);
      const units = range[0] + Math.floor(random() * (range[1] - range[0] + 1));
      const returned = rep.name === incidents.refundingRep ? index % 7 < 2 : random() < 0.015;
      const sale: Sale = {
        date: cycle(days, position * days.length),
        customer: cycle(customers, random() * customers.length),
        region: rep.region,
        rep: rep.name,
        product: name,
        units,
        amountCents: units * priceCents,
        fate: returned ? 'returned' : 'kept',
      };
      return { position, sale };
    });
  });

  const prefix = `SO-${month.slice(2).replace('-', '')}`;
  return sales
    .sort((a, b) => a.position - b.position)
    .map(({ sale }, index) => {
      const opensTheDay = sales[index - 1]?.sale.date !== sale.date;
      const fate = opensTheDay && dayNumber(sale.date) % damageEveryDays === 0 ? 'damaged' : sale.fate;
      return { id: `${prefix}-${String(index + 1).padStart(4, '0')}`, ...sale, fate };
    });
}

/** The month's days, each repeated by how busy it is. */
function tradingDays(month: string): string[] {
  const days: string[] = [];
  for (let day = monthRange(month).from; monthOf(day) === month; day = addDays(day, 1)) {
    const weekend = new Date(day).getUTCDay() % 6 === 0;
    days.push(...Array<string>(weekend ? 1 : 2).fill(day));
  }
  return days;
}

function demand(month: string): number {
  const growth = Math.max(0.8, 1 + (monthNumber(month) - monthNumber('2026-01')) * 0.011);
  return growth * cycle(seasons, monthNumber(month));
}

function setback(rep: Rep, incidents: Incidents): number {
  if (rep.name === incidents.stalledRep) return 0.28;
  if (rep.region === incidents.slumpingRegion) return 0.8;
  return rep.region === incidents.softRegion ? 0.87 : 1;
}
