// A small wholesaler's records, drawn from a seed, and the plain tools over them.
import { hashOf } from '../sample.js';

const words = (text) => text.split(' ');
const companies = words(
  'Alder Basalt Cobalt Dune Ember Fjord Garnet Heron Indigo Juniper Kestrel Larch Mistral Nimbus Onyx Pumice Quartz Rowan Sorrel Tundra Umber Vesper Willow Xenon Yarrow Zephyr Aspen Birch Cedar Dahlia',
);
const goods = words(
  'Anvil Bucket Chisel Drill Easel Funnel Gauge Hammer Jigsaw Kettle Ladder Mallet Nozzle Oilcan Pulley Rake Shovel Trowel Valve Wrench Awl Broom Clamp Dowel Hinge Lantern Pliers Rasp Sieve Tongs',
);
export const countries = words('France Spain Italy');
export const categories = words('garden kitchen workshop');
const tiers = words('basic silver gold');
const statuses = words('open paid void');

export const rowRange = [20, 2 * companies.length];

export const addDays = (date, days) =>
  new Date(Date.parse(date) + days * 86_400_000).toISOString().slice(0, 10);

/** `rows` invoices, and half as many customers and products. */
export function createRecords(seed, rows, today) {
  let draws = 0;
  const between = (low, high) => low + (hashOf(seed, draws++) % (high - low + 1));
  const oneOf = (list) => list[between(0, list.length - 1)];
  const some = (names) =>
    names.toSorted((a, b) => hashOf(seed, a) - hashOf(seed, b)).slice(0, Math.ceil(rows / 2));
  const customers = some(companies).map((name, index) => ({
    id: `C${index + 1}`,
    name,
    country: oneOf(countries),
    tier: oneOf(tiers),
    onHold: between(0, 4) === 0,
  }));
  const products = some(goods).map((name, index) => ({
    id: `P${index + 1}`,
    name,
    category: oneOf(categories),
    price: between(4, 90),
    stock: Math.max(0, between(-10, 60)),
  }));
  const invoices = Array.from({ length: rows }, (_, index) => ({
    id: `N${index + 1}`,
    customerId: oneOf(customers).id,
    amount: between(40, 990),
    status: oneOf(words('open open open paid paid paid void')),
    due: addDays(today, between(-75, 30)),
  }));
  return { customers, invoices, products };
}

const [string, number, boolean] = words('string number boolean').map((type) => ({ type }));
const choice = (values) => ({ type: 'string', enum: values });
const objectOf = (properties, required = Object.keys(properties)) => ({
  type: 'object',
  properties,
  ...(required.length && { required }),
  additionalProperties: false,
});

const tables = {
  customers: {
    noun: 'Customer',
    fields: { id: string, name: string, country: string, tier: choice(tiers), onHold: boolean },
    filters: [],
    editable: ['tier', 'onHold'],
  },
  invoices: {
    noun: 'Invoice',
    fields: {
      id: string,
      customerId: string,
      amount: number,
      status: choice(statuses),
      due: { type: 'string', description: 'YYYY-MM-DD' },
    },
    filters: ['status', 'customerId'],
    editable: ['status', 'due'],
  },
  products: {
    noun: 'Product',
    fields: { id: string, name: string, category: choice(categories), price: number, stock: number },
    filters: ['category'],
    editable: ['price', 'stock'],
  },
};

/** A list, a get and an update for each table. `onWrite(table, id, changes)` hears of each update. */
export function officeTools(records, onWrite) {
  return Object.entries(tables).flatMap(([table, { noun, fields, filters, editable }]) => {
    const pick = (keys) => Object.fromEntries(keys.map((key) => [key, fields[key]]));
    const row = objectOf(fields);
    const find = (id) => {
      const found = records[table].find((one) => one.id === id);
      if (!found) throw new Error(`No ${noun.toLowerCase()} has the id "${id}".`);
      return found;
    };
    return [
      {
        name: `list${noun}s`,
        description: `List ${table}.`,
        effect: 'read',
        inputSchema: objectOf(pick(filters), []),
        outputSchema: { type: 'array', items: row },
        execute: (wanted) =>
          structuredClone(
            records[table].filter((one) => Object.keys(wanted).every((key) => one[key] === wanted[key])),
          ),
      },
      {
        name: `get${noun}`,
        description: `Get one ${noun.toLowerCase()}.`,
        effect: 'read',
        inputSchema: objectOf(pick(['id'])),
        outputSchema: row,
        execute: ({ id }) => ({ ...find(id) }),
      },
      {
        name: `update${noun}`,
        description: `Change one ${noun.toLowerCase()}.`,
        effect: 'write',
        inputSchema: objectOf(pick(['id', ...editable]), ['id']),
        outputSchema: row,
        execute({ id, ...changes }) {
          const changed = Object.assign(find(id), changes);
          onWrite(table, id, changes);
          return { ...changed };
        },
      },
    ];
  });
}
