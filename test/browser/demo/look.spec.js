import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';
import { answer, button, signIn, test } from '../support/demo.js';

const paths = ['/', '/orders', '/products', '/report', '/refunds', '/supervisor', '/support'];

/** The elements that hide or push out some of their words. */
const cutElements = (page) =>
  page.evaluate(() =>
    [
      document.documentElement,
      ...document.querySelectorAll('.workspace :is(nav, .card, .table-scroller, button, td, th)'),
    ]
      .filter(
        (element) =>
          !element.closest('.visually-hidden, thead') && element.scrollWidth > element.clientWidth + 1,
      )
      .map((element) => element.textContent.trim().slice(0, 40)),
  );

for (const [locale, colorScheme] of [
  ['en-US', 'dark'],
  ['zh-CN', 'light'],
]) {
  test.describe(`${locale}, ${colorScheme}`, () => {
    test.use({ locale, colorScheme });

    test('every page follows the device, has enough contrast, and cuts no words', async ({
      page,
      context,
      demo,
    }) => {
      await signIn(context, demo, 'S-12');
      for (const path of paths) {
        await page.goto(demo + path);
        await expect(page.locator('h1')).toHaveText(locale === 'zh-CN' ? /^\p{Script=Han}+$/u : /^[A-Z]/);
        await expect(page.locator('body')).toHaveCSS(
          'background-color',
          colorScheme === 'dark' ? 'rgb(15, 19, 23)' : 'rgb(246, 248, 249)',
        );
        const { violations } = await new AxeBuilder({ page })
          .include('.workspace')
          .withRules('color-contrast')
          .analyze();
        expect(violations).toEqual([]);
        for (const width of [390, 1280]) {
          await page.setViewportSize({ width, height: 800 });
          await expect.poll(() => cutElements(page), `${path} at ${width}`).toEqual([]);
        }
      }
    });
  });
}

test('the switch to Chinese lasts, and reaches the panel, its cards, the answers and the charts', async ({
  page,
  demo,
}) => {
  await page.goto(demo);
  await button(page, '中文').click();
  await button(page, '上个月的销售有什么异常吗？').click();
  await expect(answer(page)).toContainText('按损失从大到小排列');
  await expect(page.getByRole('table', { name: '各产品收入' })).toContainText('升降桌');

  await page.request.post(`${demo}/api/desk/reset`, { data: {} });
  await page.getByRole('link', { name: '退款服务台' }).click();
  await button(page, '只退 TG-1006 里的理线槽').click();
  await expect(page.locator('agent-chat-card')).toContainText('退款：订单 TG-1006（理线槽）$34.50');
  await button(page, '批准').click();
  await expect(answer(page)).toContainText('理线槽退款 $34.50');

  await page.getByRole('link', { name: '周报' }).click();
  await button(page, '生成本周周报').click();
  await expect(page.locator('agent-chat')).toContainText('审查草稿');
  await expect(answer(page)).toContainText(/仅限内部使用.*依据报告政策/s);
  await button(page, 'English').click();
  await expect(page.locator('h1')).toHaveText('Weekly report');
});
