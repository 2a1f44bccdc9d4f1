import { expect, test } from '../../support/fixtures.js';
import { call, refundPlan } from '../../support/plans.js';
import { assign, loggedErrors } from '../../support/shell.js';
import { shopPage, widgetScript } from '../../support/site.js';

const find = (email) => call('findCustomer', { email });
const send = (chat, ...given) => chat.element.evaluate((element, all) => element.send(...all), given);

test('a limit attribute bounds the run, wins over limits, and can be taken away', async ({ chat, site }) => {
  site.pages['/'] = shopPage('endpoint="/api/agent" max-tool-calls="1"');
  site.provider.script([find('ada@example.com'), find('bo@example.com')]);
  await chat.open();
  await assign(chat, { limits: { toolCalls: 50 } });
  expect(await send(chat, 'Find both')).toMatchObject({ status: 'limited' });
  expect(site.backend.counts()).toEqual({ findCustomer: 1 });

  await chat.element.evaluate((element) => element.removeAttribute('max-tool-calls'));
  site.provider.script([find('cy@example.com'), find('di@example.com'), 'Found.']);
  expect(await send(chat, 'Find two more')).toMatchObject({ status: 'completed' });
  expect(site.backend.counts()).toEqual({ findCustomer: 3 });
});

test('a bad limit or planning is refused by its attribute’s name, until it is mended', async ({
  chat,
  site,
  page,
}) => {
  site.pages['/'] = widgetScript;
  await chat.open();
  for (const [name, bad, good] of [
    ['max-model-calls', 'ten', '10'],
    ['max-tool-calls', '-1', '0'],
    ['max-tokens', '', 'Infinity'],
    ['max-plan-steps', '2.5', '2'],
    ['tool-timeout-ms', '5s', '5000'],
    ['run-timeout-ms', '0x10', '16'],
    ['planning', 'sometimes', 'never'],
  ]) {
    await page.evaluate(
      (attribute) => {
        const element = Object.assign(document.createElement('agent-chat'), { endpoint: '/api/agent' });
        element.setAttribute(...attribute);
        document.body.replaceChildren(element);
      },
      [name, bad],
    );
    await expect(chat.element).toContainText(`${name} must be`);
    await chat.element.evaluate((element, attribute) => element.setAttribute(...attribute), [name, good]);
    await expect(chat.element).not.toContainText('must be');
  }
});

test('review-plans shows the plan before anything runs', async ({ chat, site }) => {
  site.pages['/'] = shopPage('endpoint="/api/agent" planning="always" review-plans');
  site.provider.script([{ plan: refundPlan }]);
  await chat.open();
  await chat.say('Refund the lamp');
  await expect(chat.card.getByRole('checkbox').first()).toBeVisible();
  expect(site.backend.counts()).toEqual({});
});

test('mistakes in the panel’s look are named in the console, and it still works', async ({
  chat,
  site,
  page,
}) => {
  const errors = loggedErrors(page);
  site.pages['/'] = shopPage(
    'endpoint="/api/agent" mode="popup" theme="blue" attachments="pdf" image-origins="https://cdn.example cdn.example" starters="Hi"',
  );
  site.provider.script(['Fine.']);
  await chat.open();
  await assign(chat, { starters: 'Hello' });
  await chat.say('Hello');
  await expect(chat.log).toContainText('Fine.');
  expect(errors).toEqual(
    [
      'starters attribute is not JSON',
      'mode "popup"',
      'theme "blue"',
      'attachments "pdf"',
      'image-origins "cdn.example"',
      'starters must be',
    ].map((cause) => expect.stringContaining(cause)),
  );
});

test('send passes attachments, and a rating fires agent-feedback', async ({ chat, site, page }) => {
  site.provider.script(['Read it.']);
  await chat.open();
  const { id } = await send(chat, 'Read', {
    attachments: [{ kind: 'text', name: 'a.txt', text: 'Blue lamp' }],
  });
  expect(JSON.stringify(site.provider.requests[0].messages)).toContain('Blue lamp');
  const detail = await page.evaluate(async (runId) => {
    const fired = new Promise((resolve) => document.addEventListener('agent-feedback', resolve));
    await (await document.querySelector('agent-chat').agent.session()).rate(runId, 'down');
    return (await fired).detail;
  }, id);
  expect(detail).toMatchObject({ runId: id, rating: 'down', input: 'Read', text: 'Read it.' });
});

test('the history can be opened although a setting was refused', async ({ chat, site }) => {
  site.pages['/'] = `<agent-chat endpoint="/api/agent" max-tool-calls="ten"></agent-chat>${widgetScript}`;
  await chat.open();
  await chat.button('History').click();
  await expect(chat.button('Back')).toBeFocused();
  await expect(chat.element.getByRole('alert')).toContainText('max-tool-calls');
});

test('the last user’s conversation and draft go, although the next one’s settings are refused', async ({
  chat,
  site,
}) => {
  site.pages['/'] = shopPage('endpoint="/api/agent" user="ada"');
  site.provider.script(['About lamps.']);
  await chat.open();
  await send(chat, 'Lamps');
  await chat.field.fill('Unsent');
  await assign(chat, { maxToolCalls: -1 });
  await expect(chat.element.getByRole('alert')).toContainText('max-tool-calls');
  await expect(chat.log).toContainText('About lamps.');

  await assign(chat, { user: 'bo' });
  await expect(chat.log).not.toContainText('About lamps.');
  await expect(chat.field).toHaveValue('');
  await expect(chat.element.getByRole('alert')).toContainText('max-tool-calls');

  await assign(chat, { user: 'ada', maxToolCalls: 5 });
  await expect(chat.log).toContainText('About lamps.');
  await expect(chat.field).toHaveValue('Unsent');
});
