import { expect, test } from '../support/fixtures.js';
import { openHelp, search } from '../support/knowledge.js';

test('loads the search on first use, and lists its sources under the answer, across a reload', async ({
  chat,
  page,
  site,
}) => {
  const fetched = [];
  page.on('request', (request) => fetched.push(request.url()));
  const lazyFiles = () => fetched.filter((url) => /orama|open-library/.test(url));
  await openHelp({ chat, site });
  await expect(chat.field).toBeVisible();
  expect(lazyFiles()).toEqual([]);

  const sources = await search({ chat, site }, 'return window');
  await expect(sources.getByRole('listitem')).toHaveCount(3);
  expect(lazyFiles()).toHaveLength(2);
  await expect(sources.getByRole('link').first()).toHaveAttribute('href', `${site.url}/help/returns#window`);
  await expect(sources).not.toContainText('30 days');
  await chat.button('Excerpt from Returns › Return window').press('Enter');
  await expect(sources).toContainText('within 30 days of delivery');

  await chat.button('Show 3 more').press('Enter');
  await expect(chat.button('Show fewer')).toBeFocused();
  await expect(sources.getByRole('listitem').filter({ hasText: 'Courier' })).toContainText('courier.example');
  await chat.button('Excerpt from <img src=x> Notes').click();
  await expect(sources).toContainText('A <b>return</b> needs its label.');
  await expect(sources.getByRole('link')).toHaveCount(5);
  await expect(sources.locator('img, b, [href^=javascript]')).toHaveCount(0);

  await chat.button('Good answer').click();
  await expect(chat.button('Good answer')).toHaveAttribute('aria-pressed', 'true');
  await expect(sources.getByRole('listitem')).toHaveCount(6);

  await search({ chat, site }, '退款多久到账', '五个工作日。');
  await expect(sources.getByRole('listitem')).toHaveText(['退货政策 › 退款时间']);
  await page.reload();
  await expect(sources.getByRole('listitem')).toHaveText(['退货政策 › 退款时间']);
});

test('shows sources as plain links if the code of their list cannot be loaded', async ({
  chat,
  page,
  site,
}) => {
  await page.route('**/extras-*.js', (route) => route.abort());
  await openHelp({ chat, site });
  await search({ chat, site }, 'courier');
  await expect(chat.log.getByRole('link', { name: 'Courier terms' })).toBeVisible();
});
