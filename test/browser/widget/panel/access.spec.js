import { expect, test } from '../../support/fixtures.js';
import { refund, refundPlan } from '../../support/plans.js';
import { assign, focusOf, launcherOf, pageIn } from '../../support/shell.js';

async function picture(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${name}.png` });
}

async function reachApproval({ chat, site }, mode = 'floating') {
  site.pages['/'] = pageIn(mode, 'open heading="The assistant of the lamp shop"');
  site.provider.script([{ plan: refundPlan }, 'Refunded.']);
  await chat.open();
  await chat.say('Refund Ada’s lamp');
  await expect(chat.button('Approve')).toBeVisible();
}

test('a run with an approval is completed by keyboard alone, with the focus always in sight', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = pageIn('floating');
  site.provider.script([refund(), 'Refunded.']);
  const { keyboard } = page;
  const expectInSight = () =>
    expect.poll(() => focusOf(page)).toMatchObject({ inWidget: true, isVisible: true });
  await chat.open();
  await expect(launcherOf(chat)).toBeVisible();
  await keyboard.press('Tab');
  await keyboard.press('Tab');
  await expect(launcherOf(chat)).toBeFocused();
  await expectInSight();
  await keyboard.press('Enter');
  await expect(chat.field).toBeFocused();
  await keyboard.type('Refund the lamp\n');
  await expect(chat.button('Approve')).toBeVisible();
  for (let presses = 0; presses < 12 && (await focusOf(page)).name !== 'Approve'; presses += 1) {
    await keyboard.press('Shift+Tab');
    await expectInSight();
  }
  await expect(chat.button('Approve')).toBeFocused();
  await keyboard.press('Space');
  await expect(chat.log).toContainText('Refunded.');
  await expectInSight();
  await keyboard.press('Escape');
  await expect(launcherOf(chat)).toBeFocused();
  await expectInSight();
  expect(site.backend.counts()).toEqual({ refundOrder: 1 });
});

test('a script that opens or closes the panel neither takes nor loses the focus', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = pageIn('floating');
  await chat.open();
  await page.getByText('Before').focus();
  await assign(chat, { open: true });
  await expect(page.getByText('Before')).toBeFocused();
  await chat.element.evaluate((element) => element.focus());
  await expect(chat.field).toBeFocused();
  await assign(chat, { open: false });
  await expect(launcherOf(chat)).toBeFocused();
});

test('Tab stays in a full-screen panel, and may leave a small one', async ({ chat, site, page }) => {
  site.pages['/'] = pageIn('floating', 'open');
  const tabAround = async (key) => {
    const places = [];
    for (let presses = 0; presses < 10; presses += 1) {
      await page.keyboard.press(key);
      places.push(await focusOf(page));
    }
    return places;
  };
  await page.setViewportSize({ width: 360, height: 640 });
  await chat.open();
  await expect(chat.element.getByRole('dialog')).toHaveAttribute('aria-modal', 'true');
  for (const key of ['Tab', 'Shift+Tab']) {
    const places = await tabAround(key);
    expect(places.filter(({ inWidget }) => !inWidget)).toEqual([]);
    expect(places.map(({ name }) => name)).toEqual(expect.arrayContaining(['Close', 'Message']));
  }
  await page.setViewportSize({ width: 900, height: 640 });
  await expect(chat.element.getByRole('dialog')).not.toHaveAttribute('aria-modal');
  expect((await tabAround('Tab')).map(({ name }) => name)).toContain('After');
});

test.describe('on a touch screen', () => {
  test.use({ hasTouch: true, isMobile: true, viewport: { width: 360, height: 640 } });

  test('the field is too large to be zoomed, and stays above a simulated keyboard', async ({
    chat,
    site,
    page,
  }) => {
    site.pages['/'] = pageIn('floating', 'open');
    const panel = chat.element.getByRole('dialog');
    const showOnly = (view) =>
      page.evaluate((given) => {
        for (const [key, value] of Object.entries(given)) {
          Object.defineProperty(visualViewport, key, { value, configurable: true });
        }
        visualViewport.dispatchEvent(new Event('resize'));
      }, view);
    await chat.open();
    const size = await chat.field.evaluate((field) => Number.parseFloat(getComputedStyle(field).fontSize));
    expect(size).toBeGreaterThanOrEqual(16);
    await showOnly({ height: 340, offsetTop: 60 });
    await expect.poll(() => panel.boundingBox()).toEqual({ x: 0, y: 60, width: 360, height: 340 });
    await showOnly({ scale: 2 });
    await expect.poll(() => panel.boundingBox()).toEqual({ x: 0, y: 0, width: 360, height: 640 });
  });
});

// A window of 1280 by 720 has the first size at 200% zoom, and one of 1280 by 1024 the last at 400%.
for (const [mode, width, height] of [
  ['floating', 640, 360],
  ['inline', 320, 568],
  ['docked', 320, 256],
]) {
  test(`${mode} at ${width} by ${height}, nothing scrolls sideways and every control is in reach`, async ({
    chat,
    site,
    page,
  }) => {
    await page.setViewportSize({ width, height });
    await reachApproval({ chat, site }, mode);
    await picture(page, `reflow-${width}-${height}`);
    for (const box of [
      page.locator('html'),
      chat.element.locator('.panel'),
      chat.element.locator('[part~=transcript]'),
    ]) {
      expect(await box.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
    }
    for (const control of [chat.field, ...(await chat.element.getByRole('button').all())]) {
      await control.evaluate((element) => element.scrollIntoView({ block: 'nearest' }));
      await expect(control).toBeInViewport({ ratio: 0.9 });
    }
    await chat.button('Approve').click();
    await expect(chat.log).toContainText('Refunded.');
  });
}

test('in forced colours, the panel and its main controls keep their edges', async ({ chat, site, page }) => {
  const hasEdge = (locator) =>
    locator.evaluate((element) => {
      const { borderTopWidth, borderTopColor, backgroundColor } = getComputedStyle(element);
      return borderTopWidth !== '0px' && ![backgroundColor, 'rgba(0, 0, 0, 0)'].includes(borderTopColor);
    });
  await page.emulateMedia({ forcedColors: 'active', colorScheme: 'dark', reducedMotion: 'reduce' });
  await reachApproval({ chat, site });
  await picture(page, 'forced-colours');
  for (const part of ['panel', 'composer', 'card', 'primary-button']) {
    expect(await hasEdge(chat.element.locator(`[part~=${part}]`).first()), part).toBe(true);
  }
  await chat.field.press('Escape');
  expect(await hasEdge(launcherOf(chat))).toBe(true);
  expect((await focusOf(page)).isVisible).toBe(true);
});

test('with reduced motion, nothing moves during a run', async ({ chat, site, page }) => {
  site.pages['/'] = pageIn('floating', 'open');
  site.provider.script([{ plan: refundPlan }]);
  site.backend.hold('checkStock');
  const moving = () =>
    chat.element
      .locator('*')
      .evaluateAll((all) => all.flatMap((element) => element.getAnimations({ subtree: true })).length);
  await chat.open();
  await chat.say('Refund Ada’s lamp');
  await expect.poll(() => site.backend.counts().checkStock).toBe(2);
  await expect.poll(moving).toBeGreaterThan(0);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  await expect.poll(moving).toBe(0);
});
