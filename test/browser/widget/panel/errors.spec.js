import { wake } from '../../support/chunks.js';
import { expect, test } from '../../support/fixtures.js';
import { call } from '../../support/plans.js';
import { shopPage } from '../../support/site.js';
import { stage } from '../../support/staged.js';
import { callOf } from '../../support/work.js';

test('a missing endpoint is explained, and Retry works once there is one', async ({ chat, site, page }) => {
  site.pages['/'] = shopPage('');
  site.provider.script(['Hello there.']);
  await chat.open();
  await chat.say('Anyone home?');
  await expect(chat.log).toContainText('not set up correctly');
  await expect(chat.log).toContainText('endpoint');
  await page.reload();
  await expect(chat.log).toContainText('Anyone home?');
  await chat.element.evaluate((element) => element.setAttribute('endpoint', '/api/agent'));
  await chat.button('Retry').click();
  await expect(chat.log).toContainText('Hello there.');
  await expect(chat.button('Retry')).toBeHidden();
});

test('a wrong key is explained, and the message survives', async ({ chat, site }) => {
  site.proxyOptions = { apiKey: 'wrong-key' };
  site.provider.script(['Hello there.']);
  await chat.open();
  await chat.say('Anyone home?');
  await expect(chat.log).toContainText('key for the AI model was refused');
  await expect(chat.log).not.toContainText('wrong-key');
  site.proxyOptions = {};
  await chat.button('Retry').click();
  await expect(chat.log).toContainText('Hello there.');
  expect(site.provider.requests[0].messages.at(-1).content).toContain('Anyone home?');
});

test('an origin that is not allowed is explained, and the message stays in the field', async ({
  chat,
  site,
}) => {
  site.proxyOptions = { allowedOrigins: ['https://shop.example'] };
  await chat.open();
  await chat.say('Anyone home?');
  await expect(chat.element.getByRole('alert')).toContainText('not set up correctly');
  await expect(chat.field).toHaveValue('Anyone home?');
});

test('a spent budget is explained in plain words, and is not retried', async ({ chat, site }) => {
  site.proxyOptions = { limits: { user: { tokensPerDay: 10 } } };
  await chat.open();
  await chat.say('Anyone home?');
  await expect(chat.log.locator('.alert p').first()).toHaveText(/usage limit has been reached/);
  await expect(chat.button('Retry')).toBeVisible();
  expect([site.proxyRequests.length, site.provider.requests.length]).toEqual([1, 0]);
});

test('an expired token is refreshed without the visitor noticing', async ({ chat, site }) => {
  site.proxyOptions = {
    auth: (request) => request.headers.get('authorization') === 'Bearer fresh' && { user: 'ada' },
  };
  site.provider.script(['Hello there.']);
  await chat.open();
  await chat.element.evaluate((element) => {
    element.headers = async ({ refresh }) => ({ authorization: refresh ? 'Bearer fresh' : 'Bearer stale' });
  });
  await chat.say('Anyone home?');
  await expect(chat.log).toContainText('Hello there.');
  await expect(chat.log).not.toContainText('sign in');
  expect(site.proxyRequests.map(({ authorization }) => authorization)).toEqual([
    'Bearer stale',
    'Bearer fresh',
  ]);
});

test('a bad tool name or schema throws at registration and spoils nothing', async ({ chat, site }) => {
  site.provider.script([call('findCustomer', { email: 'ada@example.com' }), 'Found her.']);
  await chat.open();
  const register = (fields) =>
    chat.element.evaluate((element, given) => {
      element.registerTool({ description: 'A tool.', execute() {}, ...given });
    }, fields);
  await expect(register({ name: 'find customer!' })).rejects.toThrow(/find customer!/);
  await expect(register({ name: 'findCustomer', inputSchema: { type: 'string' } })).rejects.toThrow(
    /inputSchema/,
  );
  await chat.say('Find Ada');
  await expect(chat.log).toContainText('Found her.');
  expect(site.backend.counts()).toEqual({ findCustomer: 1 });
});

test('a tool that throws or returns what is not JSON says so, and the run goes on', async ({
  chat,
  site,
}) => {
  site.provider.script([call('broken'), call('circular'), 'Neither worked.']);
  await chat.open();
  await chat.element.evaluate((element) => {
    const add = (name, execute) => element.registerTool({ name, description: name, effect: 'read', execute });
    add('broken', () => Promise.reject(new Error('The warehouse is closed.')));
    add('circular', () => {
      const loop = {};
      return Object.assign(loop, { loop });
    });
  });
  await chat.say('Try both');
  await expect(chat.log).toContainText('Neither worked.');
  const rows = chat.log.getByRole('listitem');
  await expect(rows.first()).toContainText('Failed');
  await expect(rows.first()).toContainText('Something went wrong on the site.');
  await expect(rows.first()).not.toContainText('The warehouse is closed.');
  await chat.step('Broken').click();
  await rows.first().getByText('Raw data').click();
  await expect(rows.first()).toContainText('tool_threw');
  await expect(rows.first()).not.toContainText('The warehouse is closed.');
  await expect(rows.last()).toContainText('could not be read in full');
  expect(JSON.stringify(site.provider.requests[1].messages)).toContain('The warehouse is closed.');
});

test('Retry after a cut stream repeats no finished tool', async ({ chat, site }) => {
  site.provider.script([call('notifyTeam', { text: 'Hello' }), 'The team knows.']);
  const release = site.backend.hold('notifyTeam');
  await chat.open();
  await chat.configure({ recovery: { modelRetries: 0 } });
  await chat.say('Tell the team');
  await expect(chat.step('Notify team')).toContainText('Running');
  const reply = site.provider.stream();
  release();
  reply.write('The te');
  reply.cut();
  await expect(chat.log).toContainText('The connection was lost');
  await chat.button('Retry').click();
  await expect(chat.log).toContainText('The team knows.');
  expect(site.backend.counts()).toEqual({ notifyTeam: 1 });
});

test('a wait to retry is visible and can be stopped', async ({ chat, site }) => {
  site.provider.fail(429, { 'retry-after': '25' });
  await chat.open();
  await chat.say('Hello');
  await expect(chat.log).toContainText(/too many requests.*Trying again in \d+ s/);
  await chat.button('Stop').click();
  await expect(chat.log).toContainText('You stopped this request.');
  expect(site.provider.requests).toHaveLength(1);
});

test('offline, the run says so and carries on when the network is back', async ({ chat, site, context }) => {
  site.provider.script(['Back again.']);
  await chat.open();
  await wake(chat);
  await context.setOffline(true);
  await chat.say('Hello');
  await expect(chat.log).toContainText('You are offline');
  await context.setOffline(false);
  await expect(chat.log).toContainText('Back again.');
});

test('Stop keeps what had streamed, reaches the provider and survives a reload', async ({
  chat,
  site,
  page,
}) => {
  const reply = site.provider.stream();
  await chat.open();
  await chat.say('Tell me a story');
  reply.write('Once upon');
  await expect(chat.log).toContainText('Once upon');
  await chat.button('Stop').click();
  await expect(chat.log).toContainText('You stopped this request.');
  await expect.poll(() => reply.cancelled).toBe(true);
  await page.reload();
  await expect(chat.log).toContainText('Once upon');
  await expect(chat.log).toContainText('You stopped this request.');
  expect(site.provider.requests).toHaveLength(1);
});

test('a run that reaches a limit says so', async ({ chat, site }) => {
  site.provider.script([call('findCustomer', { email: 'ada@example.com' })]);
  await chat.open();
  const run = await chat.element.evaluate((element) => {
    element.limits = { modelCalls: 1 };
    return element.send('Find Ada');
  });
  expect(run.status).toBe('limited');
  await expect(chat.log).toContainText('reached its limit');
  await expect(chat.button('Retry')).toBeHidden();
});

test('a message that is too long stays in the composer', async ({ chat, site }) => {
  const text = 'word '.repeat(20_010);
  await chat.open();
  await chat.say(text);
  await expect(chat.element.getByRole('alert')).toContainText('too long');
  await expect(chat.field).toHaveValue(text);
  expect(site.provider.requests).toEqual([]);
});

test('what a provider or a server says of its fault goes to the console, and not to the visitor', async ({
  chat,
  site,
  page,
}) => {
  const message = 'Internal error at /srv/x.py';
  const warnings = [];
  page.on('console', (entry) => warnings.push(entry.text()));
  site.provider.script([{ error: { status: 400, message } }]);
  await chat.open();
  await chat.say('Hello');
  await expect(chat.log).toContainText('would not take this request');
  await expect(chat.element).not.toContainText('/srv');
  expect(warnings.filter((text) => text.includes(message))).toHaveLength(1);

  const error = { code: 'tool_error', message, fields: { origin: 'https://crm.example' } };
  await stage(chat, [{ parts: [{ kind: 'call', call: callOf('Find customer', 'failed', { error }) }] }]);
  await chat.step('Find customer').click();
  await expect(chat.log).toContainText('The site could not do this.');
  await expect(chat.element).not.toContainText('/srv');
});

test('only storage that is full is said to be', async ({ chat }) => {
  const failed = (fields) => ({
    ...{ status: 'failed', reason: 'storage_failed' },
    error: { code: 'storage_failed', message: '', fields },
  });
  await chat.open();
  await stage(chat, [failed(), failed({ reason: 'full' })]);
  await expect(chat.log.locator('.alert p')).toHaveText([/Try again in a moment/, /Free some space/]);
});

test('an answer that was cut says so, and Continue brings the rest', async ({ chat, site, page }) => {
  const choice = { index: 0, delta: { content: 'The total is $1' }, finish_reason: 'length' };
  const body = `data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`;
  await page.route(
    '**/chat/completions',
    (route) => route.fulfill({ body, contentType: 'text/event-stream' }),
    { times: 1 },
  );
  site.provider.script([',250 in all.']);
  await chat.open();
  await chat.say('Add them up');
  await expect(chat.log).toContainText(/The total is \$1.*This answer was cut off/s);
  await expect(chat.status).toContainText('The total is $1 This answer was cut off');
  await chat.button('Continue').click();
  await expect(chat.log).toContainText(/The total is \$1.*broke off here.*,250 in all\./s);
  await expect(chat.log).not.toContainText('cut off');
});

test('a stream that goes silent gets a hint, which new words remove, and Retry asks again', async ({
  chat,
  site,
  page,
}) => {
  const reply = site.provider.stream();
  site.provider.script(['A whole story.']);
  await page.clock.install();
  await chat.open();
  await chat.say('Tell me a story');
  for (const words of ['Once', ' upon']) {
    reply.write(words);
    await expect(chat.log).toContainText(words);
    await expect(chat.button('Retry')).toBeHidden();
    await page.clock.fastForward(5000);
    await expect(chat.log.locator('[aria-live=polite]', { hasText: 'Still waiting' })).toBeAttached();
  }
  await chat.button('Retry').click();
  await expect(chat.log.locator('.answer')).toHaveText('A whole story.');
  await expect.poll(() => reply.cancelled).toBe(true);
});
