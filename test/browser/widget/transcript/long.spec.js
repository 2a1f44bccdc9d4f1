import { expect, test } from '../../support/fixtures.js';
import { stage } from '../../support/staged.js';

const runsOf = (length) =>
  Array.from({ length }, (_, index) => ({
    input: `Question ${index}`,
    text: 'Yes.\n\n- and this'.repeat(1 + (index % 3)),
  }));
const question = (chat, index) => chat.log.getByText(`Question ${index}`, { exact: true });
const rendered = (chat) => chat.log.locator('agent-chat-run');

/** Scrolls up, and gives how far the oldest rendered run was from where that should put it, in each next frame. */
const driftAfterScrolling = (chat, distance) =>
  chat.log.evaluate(async (box, wanted) => {
    const run = box.querySelector('agent-chat-run');
    const expected = run.getBoundingClientRect().top + Math.min(wanted, box.scrollTop);
    box.scrollTop -= wanted;
    const drifts = [];
    while (drifts.length < 4) {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      drifts.push(Math.abs(run.getBoundingClientRect().top - expected));
    }
    return Math.max(...drifts);
  }, distance);

test.beforeEach(({ chat }) => chat.open());

for (const [how, distance] of Object.entries({ 'by steps': 500, 'straight to the top': 100_000 })) {
  test(`scrolling ${how} reaches the first message, and nothing jumps`, async ({ chat }) => {
    await stage(chat, runsOf(40));
    await expect(chat.button('Regenerate')).toBeInViewport();
    await expect(chat.log.getByRole('listitem').last()).toBeVisible();
    expect(await rendered(chat).count()).toBeLessThan(20);
    while (await chat.log.evaluate((box) => box.scrollTop))
      expect(await driftAfterScrolling(chat, distance)).toBeLessThan(1.5);
    await expect(question(chat, 0)).toBeInViewport();
    await expect(rendered(chat)).toHaveCount(40);
  });
}

test('the keyboard reaches the first message', async ({ chat, page }) => {
  await stage(chat, runsOf(30));
  await expect(chat.button('Regenerate')).toBeInViewport();
  await chat.log.focus();
  await expect(async () => {
    await page.keyboard.press('PageUp');
    await expect(question(chat, 0)).toBeInViewport({ timeout: 50 });
  }).toPass({ intervals: [50] });
});

test('old runs are let go behind a reader at the end, and never from one who has scrolled up', async ({
  chat,
}) => {
  await stage(chat, runsOf(5));
  await expect(question(chat, 4)).toBeInViewport();
  await stage(chat, runsOf(100));
  await expect(question(chat, 99)).toBeInViewport();
  await stage(chat, runsOf(101));
  await expect(question(chat, 100)).toBeInViewport();
  await expect(rendered(chat)).toHaveCount(30);

  await question(chat, 85).scrollIntoViewIfNeeded();
  await expect(chat.button('Jump to latest')).toBeVisible();
  await stage(chat, runsOf(140));
  await expect(question(chat, 139)).toBeAttached();
  await expect(question(chat, 85)).toBeInViewport();
});

test('runs that are let go leave no node behind', async ({ chat }) => {
  const nodesAfter = async (...lengths) => {
    for (const length of lengths) {
      await stage(chat, runsOf(length));
      await expect(question(chat, length - 1)).toBeInViewport();
    }
    return chat.log.evaluate((box) => box.firstElementChild.childNodes.length);
  };
  expect(await nodesAfter(5, 40, 41, 42)).toBe(await nodesAfter(80, 81, 82));
});

test('a run that waits far above is rendered, and its later news can be shown', async ({ chat }) => {
  const runs = runsOf(60);
  const request = { id: 'q', runId: 'r3', callId: 'c', tool: 'pay', title: 'Pay', args: {}, summary: 'Pay' };
  const waiting = {
    ...request,
    kind: 'outside-approval',
    items: [request],
    cautions: [],
    choices: ['withdraw'],
  };
  await stage(chat, runs.with(2, { ...runs[2], status: 'waiting' }), [waiting]);
  await expect(chat.card).toBeAttached();
  await stage(chat, runsOf(61));
  await expect(question(chat, 2)).not.toBeAttached();
  await chat.button('Show').click();
  await expect(question(chat, 2)).toBeInViewport();
});
