import { createAgent, memoryJournal } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { expect, onTestFinished, test } from 'vitest';
import { demoScript } from '../../demo/scripted/script.ts';
import { instructions, pageContext, starters } from '../../demo/site/assistant.ts';
import { createDashboardView } from '../../demo/site/dashboard-view.ts';
import { createSalesStore } from '../../demo/site/data/sales-store.ts';
import { deskOptions, deskStarters } from '../../demo/site/desk/desk-agent.ts';
import { createSalesTools } from '../../demo/site/tools/sales-tools.ts';
import { startDesk } from './desk-harness.js';

async function openSession(options, script = demoScript()) {
  const agent = createAgent({ ...options, model: scriptedModel(script), journal: memoryJournal() });
  onTestFinished(() => agent.close());
  return agent.session();
}

/** The desk's agent, with a supervisor who approves at once. */
async function lenientDesk() {
  const { desk } = await startDesk();
  const openReview = (request) =>
    desk.openReview(request).then(({ id }) => desk.decide(id, { approved: true }));
  return deskOptions({ ...desk, openReview });
}

test.each([
  ['small', '$79.25'],
  ['large', '$1,038.50'],
  ['partial', '$34.50'],
  ['late', '7-day window'],
  ['orders', '$1,120.00'],
])('the desk’s scripted answer to "%s" has no marked figure', async (name, figure) => {
  const session = await openSession(await lenientDesk());
  const { text, unverifiedFigures = [] } = await session.send(deskStarters[name]);
  expect([text, unverifiedFigures]).toEqual([expect.stringContaining(figure), []]);
});

test('an amount that the model makes up for its reply is marked', async () => {
  const script = [{ calls: [{ name: 'listOrders' }] }, 'Your lamp cost $79.25, and I have sent you $640.10.'];
  const session = await openSession(await lenientDesk(), script);
  const { unverifiedFigures } = await session.send('Refund my lamp');
  expect(unverifiedFigures.map(({ text }) => text)).toEqual([expect.stringContaining('640.10')]);
});

test.each(Object.keys(starters))('the sales answer to "%s" has no marked figure', async (name) => {
  const store = createSalesStore();
  const view = createDashboardView();
  const session = await openSession({
    instructions,
    context: () => pageContext(store, view),
    tools: createSalesTools(store, view),
    navigate: () => {},
    factCheck: true,
  });
  session.subscribe(({ pending }) => {
    for (const { id } of pending) session.approve(id);
  });
  const { text, unverifiedFigures = [] } = await session.send(starters[name]);
  expect([text, unverifiedFigures]).toEqual([expect.stringMatching(/\d/), []]);
});
