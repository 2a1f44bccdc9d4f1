// Runs in the page, with the panel if there is one.
import { createAgent } from '/agent-chat/agent-chat.js';

const regions = ['North', 'South', 'East', 'West', 'Central'];

/** Makes the rows, which is the site's work and is not timed. Gives the function that runs the request. */
export async function prepare(count) {
  const rows = Array.from({ length: count }, (_, index) => ({
    id: `A-${index}`,
    region: regions[index % regions.length],
    status: index % 7 ? 'shipped' : 'returned',
    cents: (index * 7919) % 50_000,
  }));
  const totals = {};
  for (const { region, cents } of rows) totals[region] = (totals[region] ?? 0) + cents;

  const text = { type: 'string' };
  const row = {
    type: 'object',
    properties: { id: text, region: text, status: text, cents: { type: 'integer' } },
  };
  const tool = {
    name: 'listOrders',
    description: 'List every order.',
    effect: 'read',
    outputSchema: { type: 'array', items: row },
    execute: () => new Promise((resolve) => setTimeout(resolve, 0, rows)),
  };
  const chat = document.querySelector('agent-chat');
  chat?.registerTool(tool);
  const sender = chat ?? (await createAgent({ endpoint: '/model', tools: [tool] }).session());
  await settle();

  return async () => {
    const { text, error } = await sender.send('What is the revenue of each region?');
    if (!text.includes(JSON.stringify(totals)))
      throw new Error(`The totals are wrong: ${error?.message ?? text}`);
    await settle();
  };
}

/** Leaves time for what follows, such as the last paint. */
const settle = () => new Promise((resolve) => setTimeout(resolve, 500));
