import { createAgent, memoryJournal } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inLanguage } from '../../demo/language.ts';
import { demoScript } from '../../demo/scripted/script.ts';
import { salesOptions, salesStarters } from '../../demo/site/assistant.ts';
import { createDashboardView } from '../../demo/site/dashboard-view.ts';
import { createSalesStore } from '../../demo/site/data/sales-store.ts';
import { createDeskClient, deskOptions, deskStarters } from '../../demo/site/desk/desk-agent.ts';
import { startDesk } from './desk-harness.js';

/** A session whose visitor approves every card. */
async function openSession(options, script = demoScript()) {
  const agent = createAgent({ ...options, model: scriptedModel(script), journal: memoryJournal() });
  onTestFinished(() => agent.close());
  const session = await agent.session();
  session.subscribe(({ pending }) => {
    for (const { id, kind } of pending) if (kind === 'approval') session.approve(id).catch(() => {});
  });
  return session;
}

/** The desk's agent, with a supervisor who approves at once. */
async function lenientDesk(customer = 'robin') {
  const { address, as, staff } = await startDesk();
  const desk = createDeskClient(address, as[customer]);
  const openReview = (request) =>
    desk.openReview(request).then((review) => staff.decide(review, { approved: true }));
  return deskOptions({ ...desk, openReview });
}

const dashboard = () => ({ ...salesOptions(createSalesStore(), createDashboardView()), navigate: () => {} });

describe.each([
  ['en', /^\P{Script=Han}+$/u],
  ['zh', /\p{Script=Han}/u],
])('in %s', (language, script) => {
  const starters = inLanguage(language, () => ({
    ...deskStarters(),
    ...deskStarters('C-318'),
    ...salesStarters(),
  }));

  test.each([
    ['small', '$79.25'],
    ['large', '$1,038.50'],
    ['partial', '$34.50'],
    ['exchange', 'CS-301'],
    ['late', '7-day window'],
    ['orders', '$1,120.00'],
    ['sofa', '$985.00', 'sam'],
    ['room', '$1,334.50', 'sam'],
  ])('the desk’s scripted answer to "%s" has no marked figure', async (...[name, figure, customer]) => {
    const session = await openSession(await lenientDesk(customer));
    const { text, unverifiedFigures = [] } = await session.send(starters[name]);
    expect([text, unverifiedFigures]).toEqual([expect.stringContaining(figure), []]);
    expect(text).toMatch(script);
  });

  test.each(Object.keys(salesStarters()))('the sales answer to "%s" has no marked figure', async (name) => {
    const session = await openSession(dashboard());
    const { text, unverifiedFigures = [] } = await session.send(starters[name]);
    expect([text, unverifiedFigures]).toEqual([expect.stringMatching(/\d/), []]);
    expect(text).toMatch(script);
  });
});

test.each([
  ['What will we sell?', 'I know only the starter prompts'],
  ['明年会卖什么？', '我只会回答示例问题'],
])('the help for "%s" has no marked figure', async (question, help) => {
  for (const options of [dashboard(), await lenientDesk()]) {
    const { text, unverifiedFigures = [] } = await (await openSession(options)).send(question);
    expect([text, unverifiedFigures]).toEqual([expect.stringContaining(help), []]);
  }
});

test.each([
  [salesStarters().regions, 'fell the most', dashboard],
  [salesStarters().refunds, 'No damaged orders', dashboard],
  [deskStarters().small, 'refunded', lenientDesk],
])('Regenerate plays "%s" again', async (starter, answer, options) => {
  const session = await openSession(await options());
  const { id } = await session.send(starter);
  expect((await session.regenerate(id)).text).toContain(answer);
});

test('an amount that the model makes up for its reply is marked', async () => {
  const script = [{ calls: [{ name: 'listOrders' }] }, 'Your lamp cost $79.25, and I have sent you $640.10.'];
  const session = await openSession(await lenientDesk(), script);
  const { unverifiedFigures } = await session.send('Refund my lamp');
  expect(unverifiedFigures.map(({ text }) => text)).toEqual([expect.stringContaining('640.10')]);
});
