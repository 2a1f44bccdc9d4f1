import { expect, planIn, planThenAnswer, step, test } from './fixtures.js';

export function tabCases() {
  test('approving in two tabs at once runs the write once, in the tab that sent it', async ({
    site,
    ledger,
    visitor,
  }) => {
    site.provider.script(planThenAnswer(() => [step('refund'), step('mail')]));
    const tabs = [await visitor.openTab('first'), await visitor.openTab('second')];
    await tabs[0].send('Go');
    const cards = await Promise.all(tabs.map((tab) => tab.pending('approval')));
    const taken = await Promise.all(tabs.map((tab, index) => tab.respond(cards[index].id, 'approve')));
    const runs = await Promise.all(tabs.map((tab) => tab.ended()));

    expect(taken.sort()).toEqual([false, true]);
    expect(ledger.calls.map(({ tool, tab }) => `${tool} in ${tab}`)).toEqual([
      'refund in first',
      'mail in first',
    ]);
    expect(runs[1]).toEqual(runs[0]);
  });

  test('a second tab sees the text as it streams, and can stop it and send', async ({ site, visitor }) => {
    const reply = site.provider.stream();
    site.provider.script(['Hello again.']);
    const first = await visitor.openTab();
    await first.send('Go');
    reply.write('So far');
    await first.until(({ streaming }) => streaming?.text);
    const second = await visitor.openTab('second');
    await second.until(({ streaming }) => streaming?.text === 'So far');
    reply.write(', so good');
    await second.until(({ streaming }) => streaming?.text === 'So far, so good');

    await second.page.evaluate(() => window.session.stop());
    expect(await first.ended()).toMatchObject({ status: 'stopped', text: 'So far, so good' });
    await expect.poll(() => reply.cancelled).toBe(true);
    await second.send('Hello');
    await first.until(({ runs }) => runs[1]?.text === 'Hello again.');
  });

  test('another tab takes over when the driver closes in mid-write', async ({ site, ledger, visitor }) => {
    site.provider.script(planThenAnswer(() => [step('pay'), step('mail')]));
    const [first, second] = [await visitor.openTab('first'), await visitor.openTab('second')];
    ledger.hold('pay');
    await first.send('Go');
    await expect.poll(() => ledger.calls.length).toBe(1);
    await first.page.close();

    expect(planIn(await second.ended()).done).toBe(2);
    expect(ledger.calls.map(({ tool, tab }) => `${tool} in ${tab}`)).toEqual([
      'pay in first',
      'mail in second',
    ]);
  });
}
