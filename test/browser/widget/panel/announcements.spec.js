import { wake } from '../../support/chunks.js';
import { expect, test } from '../../support/fixtures.js';
import { refundPlan } from '../../support/plans.js';
import { stage } from '../../support/staged.js';
import { planOf, stepOf } from '../../support/work.js';

/** Records what the live region gains from now on, as a screen reader would get it. */
async function listen(chat, page) {
  await wake(chat);
  await chat.element.locator('.announcer').evaluate((region) => {
    window.heard = [];
    new MutationObserver((changes) => {
      const nodes = changes.flatMap(({ type, target, addedNodes }) =>
        type === 'characterData' ? target : [...addedNodes],
      );
      const lines = new Set(nodes.map((node) => (node.localName ? node : node.parentElement)?.closest('p')));
      window.heard.push(...[...lines].map((line) => line?.textContent).filter(Boolean));
    }).observe(region, { childList: true, characterData: true, subtree: true });
  });
  return () => page.evaluate(() => window.heard);
}

test.beforeEach(({ chat }) => chat.open());

test('the plan, each step, the approval and the answer are announced once, and not again after a reload', async ({
  chat,
  site,
  page,
}) => {
  site.provider.script([{ plan: refundPlan }]);
  const heard = await listen(chat, page);
  await chat.say('Refund the lamp');
  await expect(chat.card).toBeVisible();
  const reply = site.provider.stream();
  await chat.button('Approve').click();
  await expect(chat.progress).toHaveText('Looking at the results…');
  for (let count = 0; count < 50; count++) reply.write('ok ');
  reply.write('done');
  await expect(chat.log).toContainText('ok ok');
  reply.end();
  await expect
    .poll(heard)
    .toEqual([
      'Plan of 5 steps: Refund Ada’s damaged lamp',
      'Step 1 of 5: Find the customer. Done.',
      'Step 2 of 5: List her orders. Done.',
      'Step 3 of 5: Check stock for each. Done.',
      expect.stringMatching(/^Approval needed: Refund order/),
      'Step 4 of 5: Refund the lamp. Done.',
      'Step 5 of 5: Tell the team. Done.',
      expect.stringMatching(/^2 changed\. Refund order/),
      `${'ok '.repeat(50)}done`,
    ]);
  await expect(chat.log).toHaveAttribute('aria-live', 'off');

  await page.reload();
  await expect(chat.log).toContainText('ok done');
  await expect(chat.element.locator('.announcer')).toHaveText('');
});

test('things that happen together, or close after each other, are all there to be spoken', async ({
  chat,
}) => {
  const run = (first, second, more) => ({
    status: 'running',
    parts: [planOf('Help', [stepOf('s1', 'One', first), stepOf('s2', 'Two', second)])],
    ...more,
  });
  await stage(chat, [run('running', 'running')]);
  await expect(chat.step('One')).toBeVisible();
  await stage(chat, [run('succeeded', 'failed')]);
  await stage(chat, [run('succeeded', 'failed', { status: 'completed', text: 'Half done.' })]);
  const region = chat.element.locator('.announcer');
  await expect(region.locator('p')).toHaveText([
    '',
    'Step 1 of 2: One. Done.',
    'Step 2 of 2: Two. Failed.',
    'Half done.',
  ]);
  await expect(region).toHaveAttribute('aria-atomic', 'false');
});

test('an answer that replaces another is announced, even with the same words', async ({ chat, page }) => {
  await stage(chat, [{ text: 'Yes.' }]);
  await expect(chat.log).toContainText('Yes.');
  const heard = await listen(chat, page);
  await stage(chat, [{ id: 'r2', text: 'Yes.' }]);
  await expect.poll(heard).toEqual(['Yes.']);
});

test('an answer is announced as its words, not as Markdown', async ({ chat, site }) => {
  site.provider.script([
    '# Totals\n\n- **C#** costs 2 * 3 &amp; `a_b`\n- See [the _list_](https://shop.example/x)\n\n| Item | Sum |\n|---|--:|\n| Lamp | 49 |',
  ]);
  await chat.say('Totals?');
  await expect(chat.status).toHaveText('Totals C# costs 2 * 3 & a_b See the list Item, Sum Lamp, 49');
});
