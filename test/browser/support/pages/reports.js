import { chartTool } from '/agent-chat/agent-chat.js';

const months = ['Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const results = {
  salesByMonth: {
    months,
    north: [12400, 15800, 14100, null, 19950.5, 23400],
    south: [9100, 8700, 11200, 12900, 12100, 15300],
  },
  salesByProduct: [
    { name: 'Reading lamp', units: 420 },
    { name: 'Oak writing desk', units: 260 },
    { name: 'Wool rug', units: 200 },
    { name: 'Bookshelf', units: 120 },
  ],
  listOrders: Array.from({ length: 30 }, (_, index) => ({
    id: `A-${1001 + index}`,
    item: ['Reading lamp', 'Wool rug', '<img src=x>'][index % 3],
    total: `$${(index + 1) * 45}.00`,
  })),
};

const chat = document.querySelector('agent-chat');
const read = (name, title, execute) =>
  chat.registerTool({ name, title, description: title, effect: 'read', execute });
read('salesByMonth', 'Sales by month', () => results.salesByMonth);
read('salesByProduct', 'Sales by product', () => results.salesByProduct);
read('listOrders', 'Recent orders', () => results.listOrders);
read('getOrder', 'Order', ({ id }) => results.listOrders.find((order) => order.id === id));
chat.registerTool(chartTool);

chat.renderers = {
  listOrders: 'table',
  salesByMonth: ({ result }) => ({
    type: 'line',
    title: 'Revenue by region',
    labels: result.months,
    series: [
      { name: 'North', values: result.north },
      { name: 'South', values: result.south },
    ],
    format: { style: 'currency', currency: 'USD' },
  }),
  salesByProduct: ({ result, args }) => ({
    type: args.type,
    title: 'Units sold',
    labels: result.map(({ name }) => name),
    series: [{ name: 'Units', values: result.map(({ units }) => units) }],
  }),
};
