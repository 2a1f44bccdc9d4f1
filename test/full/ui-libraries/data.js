// What the three apps' backend starts with. It is the same every time.
const companies = [
  ['Alder Foods', 'Leeds'],
  ['Basalt Mining', 'Perth'],
  ['Cobalt Labs', 'Basel'],
  ['Delta Freight', 'Rotterdam'],
  ['Ember Hotels', 'Lisbon'],
  ['Fjord Marine', 'Bergen'],
  ['Granite Works', 'Aberdeen'],
  ['Harbour Clinics', 'Sydney'],
  ['Indigo Textiles', 'Porto'],
  ['Juniper Schools', 'Denver'],
  ['Kelp Farms', 'Galway'],
  ['Lumen Studios', 'Lyon'],
  ['Maple Transit', 'Ottawa'],
  ['Nimbus Air', 'Dublin'],
];
const prices = {
  'Barcode scanner': 85,
  'Label printer': 140,
  'Packing bench': 310,
  'Pallet jack': 420,
  'Safety gloves': 6,
  'Shrink wrap': 18,
  'Storage bin': 12,
};
const suppliers = [
  ['Arbor Mills', 'Sweden'],
  ['Brightline Electric', 'Taiwan'],
  ['Copperleaf Metal', 'Chile'],
  ['Dune Ceramics', 'Morocco'],
  ['Eastgate Plastics', 'Poland'],
  ['Foundry Nine', 'Germany'],
  ['Glasshouse Trading', 'Czechia'],
  ['Highland Timber', 'Canada'],
  ['Ironbark Supply', 'Australia'],
  ['Jade River Works', 'Vietnam'],
  ['Kiln and Co', 'Portugal'],
  ['Larch Joinery', 'Austria'],
];
const goods = {
  Furniture: ['desk', 'stool', 'bookcase'],
  Kitchen: ['tray', 'bowl', 'spice rack'],
  Lighting: ['floor lamp', 'pendant', 'lantern'],
  Storage: ['crate', 'cabinet', 'basket'],
};
const subjects = [
  'Printer is offline',
  'Invoice shows the wrong rate',
  'VPN drops every hour',
  'Scanner will not pair',
  'Export stops halfway',
  'Account is locked',
  'Backup failed overnight',
  'Screen flickers',
  'Licence has expired',
];

/** Each app's settings hold this in a password field. */
export const password = 'tangerine-gasket-41';

export function createData() {
  let seed = 7;
  const below = (limit) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  const pick = (list) => list[below(list.length)];
  const day = () => new Date(Date.UTC(2027, 1, 1 + below(80))).toISOString().slice(0, 10);

  const orders = Array.from({ length: 46 }, (_, index) => {
    const [product, price] = pick(Object.entries(prices));
    const quantity = 1 + below(40);
    return {
      id: 1001 + index,
      customer: pick(companies)[0],
      product,
      quantity,
      total: quantity * price,
      delivery: day(),
      status: pick(['Pending', 'Pending', 'Shipped', 'Shipped', 'Cancelled']),
      shipping: pick(['Standard', 'Express', 'Freight']),
      insured: below(4) === 0,
      notes: '',
    };
  });
  const products = ['Oak', 'Steel', 'Bamboo']
    .flatMap((material) =>
      Object.entries(goods).flatMap(([category, kinds]) =>
        kinds.map((kind) => ({ name: `${material} ${kind}`, category })),
      ),
    )
    .map((product, index) => ({
      id: 1 + index,
      ...product,
      supplier: pick(suppliers)[0],
      price: 9.5 + below(240),
      stock: below(8) ? 1 + below(180) : 0,
      tags: below(2) ? [pick(['Bestseller', 'Fragile', 'Recycled'])] : [],
      aisle: pick(['North 1', 'North 2', 'South 1', 'South 2']),
      availableFrom: day(),
      taxRate: 'Standard',
      listed: below(6) > 0,
    }));
  const tickets = Array.from({ length: 38 }, (_, index) => ({
    id: 501 + index,
    subject: pick(subjects),
    company: pick(companies)[0],
    priority: pick(['Low', 'Normal', 'Normal', 'Urgent']),
    status: pick(['Open', 'Open', 'Waiting', 'Closed']),
    due: day(),
    labels: [pick(['Billing', 'Hardware', 'Network', 'Software'])],
    hours: 1 + below(8),
    description: 'Reported by phone.',
    billable: below(2) === 0,
    history: [
      { title: 'First reply', text: 'We asked for the logs.' },
      { title: 'Passed to the vendor', text: `Their case number is VC-${10_000 + below(90_000)}.` },
    ],
  }));

  return {
    orders,
    products,
    tickets,
    customers: companies.map(([name, city], index) => ({
      id: 1 + index,
      name,
      city,
      creditLimit: 500 * (10 + below(90)),
      onHold: index === 3,
    })),
    catalogue: Object.entries(prices).map(([name, price], index) => ({ id: 1 + index, name, price })),
    suppliers: suppliers.map(([name, country], index) => ({
      id: 1 + index,
      name,
      country,
      leadDays: 13 + below(45),
      minimumOrder: 50 * (4 + below(40)),
    })),
    settings: [
      { id: 'sales', carriers: ['Courier', 'Post'], largestDiscount: 10, emailsOnShipping: false, password },
      { id: 'stock', warehouse: 'Central', lowStock: 10, channels: ['Email'], password },
      { id: 'desk', replyAddress: 'help@example.com', closeAfterDays: 7, sendsSurvey: true, password },
    ],
  };
}
