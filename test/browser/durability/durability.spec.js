import { requireSignIn } from '../support/sign-in.js';
import { expect, planIn, planThenAnswer, step, test } from './fixtures.js';
import { navigationCases } from './navigation-cases.js';
import { reloadCases } from './reload-cases.js';
import { tabCases } from './tab-cases.js';

for (const plainHttp of [false, true]) {
  test.describe(plainHttp ? 'Chromium on plain HTTP' : 'Chromium', () => {
    test.use({ plainHttp });
    reloadCases();
    tabCases();
    navigationCases();

    test('a browser killed in mid-write carries on after a restart', async ({ site, ledger, visitor }) => {
      site.provider.script(planThenAnswer(() => [step('pay'), step('mail'), step('pay', 'last')]));
      ledger.hold('mail');
      await (await visitor.openTab()).send('Go');
      await expect.poll(() => ledger.calls.length).toBe(2);
      await visitor.crash();

      const tab = await visitor.openTab();
      await tab.respond((await tab.pending('unknown-outcome')).id, 'happened');
      expect(planIn(await tab.ended()).done).toBe(3);
      expect(ledger.effects('pay', 'mail')).toEqual(['pay', 'mail', 'last']);
    });

    test('a frozen driver is replaced; when it thaws it reports its write and starts nothing', async ({
      site,
      ledger,
      visitor,
    }) => {
      site.provider.script(planThenAnswer(() => [step('mail'), step('pay')]));
      const [first, second] = [await visitor.openTab('first'), await visitor.openTab('second')];
      const release = ledger.hold('mail');
      await first.send('Go');
      await expect.poll(() => ledger.calls.length).toBe(1);
      const inspector = await first.page.createCDPSession();
      await inspector.send('Debugger.enable');
      await inspector.send('Debugger.pause');

      await second.pending('unknown-outcome');
      release();
      await inspector.send('Debugger.disable');
      expect(planIn(await second.ended()).steps.map(({ result }) => result)).toEqual(['mail', 'pay']);
      expect(ledger.calls.map(({ tool, tab }) => `${tool} in ${tab}`)).toEqual([
        'mail in first',
        'pay in second',
      ]);
      expect((await first.ended()).status).toBe('completed');
    });

    test('a page restored from the back/forward cache takes its run back', async ({
      site,
      ledger,
      visitor,
    }) => {
      site.provider.script(planThenAnswer(() => [step('pay'), step('refund')]));
      const tab = await visitor.openTab();
      await tab.send('Go');
      const card = await tab.pending('approval');
      await tab.go('/orders');
      expect((await tab.pending('approval')).id).toBe(card.id);
      await tab.page.goBack();

      expect(await tab.page.evaluate(() => window.wasRestored)).toBe(true);
      await tab.respond(card.id, 'approve');
      expect(planIn(await tab.ended()).done).toBe(2);
      expect(ledger.effects('pay', 'refund')).toEqual(['pay', 'refund']);
    });
  });
}

test('a run carries on across a single-page route change', async ({ site, ledger, visitor }) => {
  site.provider.script([
    { calls: [{ name: 'open', args: { url: '/orders' } }] },
    { calls: [{ name: 'ship' }] },
    'Done.',
  ]);
  const tab = await visitor.openTab();
  await tab.page.evaluate(() => {
    const { agent } = document.querySelector('agent-chat');
    const ship = {
      name: 'ship',
      description: 'The real one.',
      needsApproval: false,
      execute: () => window.name,
    };
    const navigate = (url) => {
      history.pushState(null, '', url);
      setTimeout(() => agent.registerTool(ship), 400);
    };
    agent.configure({ navigate });
  });
  await tab.send('Go');

  expect((await tab.ended()).parts[1].call.result).toBe('first');
  expect([new URL(tab.page.url()).pathname, ledger.calls]).toEqual(['/orders', []]);
  const offered = site.provider.requests[1].tools.find((tool) => tool.function.name === 'ship');
  expect(offered.function.description).toBe('The real one.');
});

test('offline, a run waits and spends nothing, and goes on when the network is back', async ({
  site,
  visitor,
}) => {
  site.provider.script(['Back again.']);
  const tab = await visitor.openTab();
  await tab.page.setOfflineMode(true);
  await tab.send('Go');
  expect(await tab.until(({ runs }) => runs[0]?.retry)).toEqual({
    attempt: 0,
    error: expect.objectContaining({ code: 'network_error' }),
  });
  await tab.page.setOfflineMode(false);
  expect(await tab.ended()).toMatchObject({ text: 'Back again.', usage: { modelCalls: 2 } });
});

test('a page restored from the back/forward cache drops its chat if someone else has signed in', async ({
  site,
  visitor,
}) => {
  requireSignIn(site);
  site.provider.script(['In Elm Street.']);
  const tab = await visitor.openTab('first', '/elsewhere');
  await tab.page.goto(`${visitor.origin}/sign-in/alice`);
  await tab.go('/');
  await tab.send('Where do I live?');
  await tab.ended();
  await tab.page.goto(`${visitor.origin}/sign-in/bob`);
  await tab.page.goBack();

  expect(await tab.page.evaluate(() => window.wasRestored)).toBe(true);
  await tab.until(({ notice }) => notice?.code === 'user_changed');
  const runsOnShow = () =>
    document.querySelector('agent-chat').shadowRoot.querySelector('.panel').state?.runs;
  await expect.poll(() => tab.page.evaluate(runsOnShow)).toEqual([]);
});
