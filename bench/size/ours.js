// One run with a plan, an approval and a Markdown answer, on the widget and on the SDK alone. The model is scripted.
import { deepStrictEqual } from 'node:assert';
import { scriptedModel } from '../../dist/sdk/testing/index.js';
import { bundle } from './bundle.js';

export const answer = `## Refunded

I refunded **both** of [your orders](https://shop.example/orders):

| Order | Total |
|---|--:|
| \`A-1\` | 49 |
| \`A-2\` | 120 |

- The money takes *three days* to arrive.
- There is nothing to send back.`;

const request = 'Refund my damaged orders';
const plan = {
  goal: 'Refund the damaged orders',
  script: `// Find the orders
const { orders } = await listOrders({ email: 'ada@example.com' });
// Refund each
for (const order of orders) await refundOrder({ id: order.id });
return { refunded: orders.length };`,
};

/** What `startSite` needs to serve both pages. The SDK is bundled from the entry `agent-chat`, with every export. */
export async function ourSite() {
  const chunks = await bundle('headless');
  const model = scriptedModel(({ messages }) => (messages.at(-1).role === 'tool' ? answer : { plan }), {
    delayMs: 5,
  });
  return {
    folders: { page: new URL('page/', import.meta.url) },
    pages: {
      '/widget': `<agent-chat endpoint="/model"></agent-chat>
        <script type="module">
          import '/agent-chat/agent-chat.js';
          import { tools } from '/page/tools.js';
          for (const tool of tools) document.querySelector('agent-chat').registerTool(tool);
        </script>`,
      '/headless': `<script type="module">
          import { createAgent } from '/sdk/agent-chat.js';
          import { tools } from '/page/tools.js';
          window.opening = createAgent({ endpoint: '/model', tools }).session();
        </script>`,
    },
    routes(app) {
      app.post('/model/*', ({ req }) => model.handler(req.raw));
      for (const { fileName, code } of chunks)
        app.get(`/sdk/${fileName}`, (context) =>
          context.body(code, 200, { 'content-type': 'text/javascript' }),
        );
    },
  };
}

const checkRefunds = async (page) =>
  deepStrictEqual(await page.evaluate(() => window.refunded), ['A-1', 'A-2']);

/** `run` does the job on the side's page. `restored` waits until the page has the finished run. */
export const ours = {
  widget: {
    async run(page) {
      const field = page.getByRole('textbox', { name: 'Message' });
      await field.fill(request);
      await field.press('Enter');
      await page.getByRole('button', { name: /^Approve/ }).click();
      await this.restored(page);
      await page.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'hidden' });
      await checkRefunds(page);
    },
    restored: (page) => page.getByRole('listitem').getByText('There is nothing to send back.').waitFor(),
  },
  headless: {
    async run(page) {
      await page.evaluate(async (text) => {
        const session = await window.opening;
        session.subscribe(({ pending: [item] }) => item && session.approve(item.id));
        await session.send(text);
      }, request);
      await this.restored(page);
      await checkRefunds(page);
    },
    async restored(page) {
      const [{ status, text }] = await page.evaluate(async () => (await window.opening).state.runs);
      deepStrictEqual({ status, text }, { status: 'completed', text: answer });
    },
  },
};
