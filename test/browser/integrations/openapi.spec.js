import { readFileSync } from 'node:fs';
import { listen } from '../../integrations/knowledge/listen.js';
import { expect, test } from '../support/fixtures.js';
import { call } from '../support/plans.js';

const shop = readFileSync(new URL('../../integrations/openapi/shop.yaml', import.meta.url), 'utf8');

test('a page with a strict policy reads YAML and calls an API on another origin', async ({
  chat,
  page,
  site,
}) => {
  const requests = [];
  const headers = {
    'access-control-allow-origin': site.url,
    'access-control-allow-methods': 'PATCH',
    'access-control-allow-headers': 'x-api-key, content-type, idempotency-key',
  };
  const strays = [];
  const other = await listen(({ method }) => new Response(String(strays.push(method)), { headers }));
  const api = await listen(async (request) => {
    const { pathname } = new URL(request.url);
    if (request.method === 'OPTIONS') return new Response(null, { status: 204, headers });
    requests.push({ pathname, body: await request.text(), ...Object.fromEntries(request.headers) });
    if (pathname === '/shop.yaml') return new Response(shop, { headers });
    if (request.method === 'PATCH') return new Response(null, { status: 204, headers });
    return new Response(null, { status: 307, headers: { ...headers, location: other.url } });
  });
  try {
    site.policy += `; connect-src 'self' ${api.url} ${other.url}`;
    await chat.open();
    await chat.element.evaluate(async (target, url) => {
      const { connectOpenApi } = await import('/agent-chat/openapi.js');
      const document = { openapi: '3.0.0', paths: { '/nowhere': { get: {} } } };
      await connectOpenApi({ document, target });
      window.fetchedYaml = performance.getEntriesByType('resource').some(({ name }) => /yaml/.test(name));
      await connectOpenApi({ url, target, prefix: 'api_', headers: { 'x-api-key': 'visitor-token' } });
    }, `${api.url}/shop.yaml`);
    expect(await page.evaluate(() => window.fetchedYaml)).toBe(false);

    const args = { id: '9007199254740993', note: 'Leave it <b>next door</b>' };
    site.provider.script([
      call('get_nowhere', {}),
      call('api_listOrders', {}),
      call('api_orders_update', args),
      'It is noted.',
    ]);
    await chat.say('Add a note to my order');
    await expect(chat.card).toContainText('Change an order (PATCH /orders/9007199254740993)');
    await expect(chat.card).toContainText(args.note);
    await expect(chat.card).toContainText(api.url);
    await chat.button('Approve').click();
    await expect(chat.log).toContainText('It is noted.');

    const { runs } = await chat.element.evaluate(async ({ agent }) => (await agent.session()).state);
    expect(runs[0].parts.flatMap((part) => part.call ?? [])).toMatchObject([
      { error: { message: expect.stringContaining('HTTP 404') } },
      { error: { message: expect.stringContaining('redirect') } },
      { status: 'succeeded' },
    ]);
    expect(requests.at(-1)).toMatchObject({
      pathname: '/api/v2/orders/9007199254740993',
      body: JSON.stringify({ note: args.note }),
      'x-api-key': 'visitor-token',
      'idempotency-key': expect.any(String),
    });
    expect(strays).toEqual([]);
  } finally {
    await Promise.all([api.close(), other.close()]);
  }
});
