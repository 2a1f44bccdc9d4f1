import { expect, test } from '../../support/fixtures.js';
import { call } from '../../support/plans.js';
import { editProduct, product, propose } from '../../support/prices.js';

const field = (chat, name) => chat.card.getByLabel(name, { exact: true });
const setPrice = call('setPrice', { sku: 'P-1', price: 12.5 });

async function approve({ chat, site }) {
  await chat.card.locator('.primary').click();
  await expect(chat.log).toContainText('That is settled.');
  expect(site.backend.calls).toHaveLength(1);
  return site.backend.calls[0].args;
}

test('each kind of argument has its field, and the tool gets what was entered', async ({ chat, site }) => {
  await propose({ chat, site }, editProduct());
  await expect(field(chat, 'Sku')).toHaveCount(0);
  await field(chat, 'Name').fill('Floor lamp');
  await expect(chat.card.getByRole('heading')).toHaveText('Save “Floor lamp”');
  await field(chat, 'Stock').fill('12');
  await field(chat, 'Weight').fill('');
  await field(chat, 'Is listed').selectOption('No');
  await field(chat, 'Size').selectOption('large');
  await field(chat, 'From').fill('2027-04-02');
  await field(chat, 'Blurb').press('Control+End');
  await field(chat, 'Blurb').pressSequentially(' Far.');
  await field(chat, 'Tags').fill('light\n\n floor ');
  await field(chat, 'Box').fill('{ "width": 35 }');
  await field(chat, 'Note').fill('007');
  expect(await approve({ chat, site })).toEqual({
    ...{
      sku: 'P-1',
      name: 'Floor lamp',
      stock: 12,
      weight: null,
      isListed: false,
      size: 'large',
      from: '2027-04-02',
    },
    ...{ blurb: 'A lamp.\nIt bends. Far.', tags: ['light', 'floor'], box: { width: 35 }, note: '007' },
  });
});

test('a value that does not fit is explained at its field, blocks Approve, and can be reset', async ({
  chat,
  site,
  page,
}) => {
  await propose({ chat, site }, editProduct());
  for (const [name, text, problem] of [
    ['Stock', '1.5', 'Enter a whole number.'],
    ['Stock', '-1', 'Enter 0 or more.'],
    ['Weight', '2 kg', 'Enter a number such as 1234.5.'],
    ['Box', '{ width', 'Enter valid JSON.'],
    ['Name', '', 'Fill this in.'],
  ]) {
    await field(chat, name).fill(text);
    await expect(field(chat, name)).toHaveAccessibleDescription(problem);
  }
  await field(chat, 'From').press('Backspace');
  await expect(field(chat, 'From')).toHaveAccessibleDescription('Enter a whole date.');
  await page.reload();
  await expect(field(chat, 'Weight')).toHaveValue('2 kg');
  await chat.button('Approve').click();
  await expect(field(chat, 'Name')).toBeFocused();
  await expect(chat.card).toContainText('Fix or reset what is marked before you approve.');
  expect(site.backend.calls).toEqual([]);

  await chat.card.getByRole('button', { name: /^Reset/ }).press('Enter');
  await expect(field(chat, 'Name')).toBeFocused();
  await expect(field(chat, 'From')).toHaveValue('2027-03-01');
  await expect(chat.card.getByText('Corrected')).toHaveCount(0);
  expect(await approve({ chat, site })).toEqual(product);
});

test('what only the tool’s schema refuses is marked at the field at fault', async ({ chat, site }) => {
  await propose({ chat, site }, editProduct());
  await field(chat, 'Name').fill('Floor lamp');
  await field(chat, 'Box').fill('{ "width": "wide" }');
  await expect(field(chat, 'Box')).toHaveAccessibleDescription(/^This value is not accepted\./);
  await expect(chat.card.locator('[aria-invalid]')).toHaveCount(1);
});

/** Types and presses Approve in one task, so that no check can come between. */
const typeAndApprove = (chat, text) =>
  field(chat, 'Price').evaluate((input, value) => {
    input.value = value;
    input.dispatchEvent(new Event('input', { bubbles: true }));
    input.getRootNode().querySelector('.primary').click();
  }, text);

test('Approve straight after typing uses the typed value', async ({ chat, site }) => {
  await propose({ chat, site }, setPrice);
  await typeAndApprove(chat, '14.25');
  await expect(chat.log).toContainText('That is settled.');
  expect(site.backend.calls.map(({ args }) => args)).toEqual([{ sku: 'P-1', price: 14.25 }]);
});

test('Approve straight after typing stops at a refusal, and a caution that was not seen asks again', async ({
  chat,
  site,
}) => {
  await propose({ chat, site }, setPrice);
  await typeAndApprove(chat, '4500');
  await expect(field(chat, 'Price')).toHaveAccessibleDescription('Prices end at $4,000.');
  await typeAndApprove(chat, '3500');
  await expect(chat.card.locator('section > fieldset > .cautions')).toContainText('That is a high price.');
  expect(site.backend.calls).toEqual([]);
  expect(await approve({ chat, site })).toEqual({ sku: 'P-1', price: 3500 });
});

test('a number has the decimal mark of the language, and keeps its value when that changes', async ({
  chat,
  site,
}) => {
  await propose({ chat, site }, setPrice, 'lang="de"');
  await expect(field(chat, 'Price')).toHaveValue('12,5');
  await field(chat, 'Price').fill('1.250');
  await expect(field(chat, 'Price')).toHaveAccessibleDescription(/1250.*1,25/);
  // The browser is in English, where this is a thousand and more.
  await field(chat, 'Price').fill('1,125');
  await expect(field(chat, 'Price')).toHaveAccessibleDescription(/1125.*1,1250/);
  await field(chat, 'Price').fill('1,2500');
  await field(chat, 'Price').blur();
  await expect(field(chat, 'Price')).toHaveValue('1,25');
  await chat.element.evaluate((element) => Object.assign(element, { lang: 'en' }));
  await expect(field(chat, 'Price')).toHaveValue('1.25');
  expect(await approve({ chat, site })).toEqual({ sku: 'P-1', price: 1.25 });
});

test('a hidden character in a field is spelled out under it', async ({ chat, site }) => {
  await propose({ chat, site }, editProduct({ note: 'ACC-\u202e1009' }));
  await expect(chat.card.getByRole('definition').last()).toHaveText('ACC-⟨U+202E⟩1009');
});
