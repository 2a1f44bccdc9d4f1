// Our pages and visits. A whole run has a plan, an approval and a Markdown answer, from a scripted model.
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

/** The widget with two tools. `folder` is where the site serves its files. */
export const widgetPage = ({ mode = 'inline', folder = 'agent-chat' } = {}) => `
  <agent-chat endpoint="/model" mode="${mode}"></agent-chat>
  <script type="module">
    import '/${folder}/agent-chat.js';
    import { tools } from '/page/tools.js';
    for (const tool of tools) document.querySelector('agent-chat').registerTool(tool);
  </script>`;

/** What `startSite` needs to serve the pages. The SDK is bundled from the entry `agent-chat`, with every export. */
export async function ourSite() {
  const chunks = await bundle('headless');
  const model = scriptedModel(({ messages }) => (messages.at(-1).role === 'tool' ? answer : { plan }), {
    delayMs: 5,
  });
  return {
    folders: { page: new URL('page/', import.meta.url) },
    pages: {
      '/widget': widgetPage(),
      '/launcher': widgetPage({ mode: 'floating' }),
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

const fieldOf = (page) => page.getByRole('textbox', { name: 'Message' });

const showsAnswer = (page) =>
  page.getByRole('listitem').getByText('There is nothing to send back.').waitFor();

async function holdsAnswer(page) {
  const [{ status, text }] = await page.evaluate(async () => (await window.opening).state.runs);
  deepStrictEqual({ status, text }, { status: 'completed', text: answer });
}

/** `act` is what happens on the page at `path`. `restored` waits until that page has the finished run after a reload. */
export const ourVisits = {
  launcher: {
    title: 'Before the visitor acts, with a closed launcher',
    path: '/launcher',
    act: (page) => page.locator('[part~=launcher]').waitFor(),
  },
  panel: {
    title: 'Before the visitor acts, with the panel open',
    path: '/widget',
    act: (page) => fieldOf(page).waitFor(),
  },
  widget: {
    title: 'A whole run',
    path: '/widget',
    async act(page) {
      await fieldOf(page).fill(request);
      await fieldOf(page).press('Enter');
      await page.getByRole('button', { name: /^Approve/ }).click();
      await showsAnswer(page);
      await page.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'hidden' });
      await checkRefunds(page);
    },
    restored: showsAnswer,
  },
  headless: {
    title: 'A whole run, with no widget',
    path: '/headless',
    async act(page) {
      await page.evaluate(async (text) => {
        const session = await window.opening;
        session.subscribe(({ pending: [item] }) => item && session.approve(item.id));
        await session.send(text);
      }, request);
      await holdsAnswer(page);
      await checkRefunds(page);
    },
    restored: holdsAnswer,
  },
};
