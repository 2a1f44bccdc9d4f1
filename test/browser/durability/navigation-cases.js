import { expect, planIn, planThenAnswer, step, test } from './fixtures.js';

const open = (url) => `await open({ url: '${url}' });`;
const offered = ({ tools }) => tools.map((tool) => tool.function.name);

export function navigationCases() {
  test('a plan opens another page, uses its late tools, and comes back', async ({
    site,
    ledger,
    visitor,
  }) => {
    site.provider.script(
      planThenAnswer(() => [
        `const paid = ${step('pay')}`,
        open('/orders'),
        'await ship({ what: paid });',
        open('/'),
        step('mail'),
      ]),
    );
    const tab = await visitor.openTab();
    await tab.send('Go');

    expect(planIn(await tab.ended()).done).toBe(5);
    expect(ledger.calls.map(({ tool, what }) => `${tool} ${what}`)).toEqual([
      'pay pay',
      'ship pay',
      'mail mail',
    ]);
    expect(site.provider.requests).toHaveLength(2);
  });

  test('the model is shown the new page only once its tools are there', async ({ site, visitor }) => {
    site.provider.script([{ calls: [{ name: 'open', args: { url: '/orders' } }] }, 'Here we are.']);
    const tab = await visitor.openTab();
    await tab.send('Go');

    expect((await tab.ended()).text).toBe('Here we are.');
    expect(offered(site.provider.requests[1])).toEqual([
      'create_plan',
      'revise_plan',
      'ask_user',
      'ship',
      'open',
    ]);
  });

  test('a visitor who leaves in mid-write and comes back finds the run carrying on', async ({
    site,
    ledger,
    visitor,
  }) => {
    site.provider.script(planThenAnswer(() => [step('pay'), step('mail')]));
    const tab = await visitor.openTab();
    ledger.hold('pay');
    await tab.send('Go');
    await expect.poll(() => ledger.calls.length).toBe(1);
    await tab.page.goto(`${visitor.origin}/elsewhere`);
    await tab.go('/');

    expect(planIn(await tab.ended()).done).toBe(2);
    expect(ledger.effects('pay', 'mail')).toEqual(['pay', 'mail']);
  });
}
