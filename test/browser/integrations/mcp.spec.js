import * as z from 'zod';
import { revisions, serveOfficial, text } from '../../integrations/mcp/servers.js';
import { expect, test } from '../support/fixtures.js';
import { call } from '../support/plans.js';

const register = (server) =>
  server.registerTool(
    'stock.reserve',
    { title: 'Reserve stock', inputSchema: z.object({ sku: z.string() }) },
    ({ sku }) => text(`{"reserved":"${sku}"}`),
  );

/** Lets the page's origin in, with only the headers that the server's own revision knows. */
function allow(origin, revision) {
  const own = revision === revisions[0] ? 'mcp-session-id' : 'mcp-method, mcp-name';
  return {
    'access-control-allow-origin': origin,
    'access-control-allow-methods': 'GET, POST, DELETE',
    'access-control-allow-headers': `authorization, content-type, mcp-protocol-version, ${own}`,
    'access-control-expose-headers': 'mcp-session-id',
  };
}

const connect = (chat, url) =>
  chat.element.evaluate(async (target, url) => {
    window.violations = [];
    document.addEventListener('securitypolicyviolation', ({ blockedURI }) =>
      window.violations.push(blockedURI),
    );
    const { connectMcp } = await import('/agent-chat/mcp.js');
    const options = {
      url,
      target,
      headers: { authorization: 'Bearer visitor-token' },
      overrides: { 'stock.reserve': { name: 'reserve' } },
    };
    return connectMcp(options).then(
      ({ tools }) => tools.length,
      ({ message }) => message,
    );
  }, url);

for (const revision of revisions) {
  test(`a page with a strict policy uses a server of ${revision} on another origin`, async ({
    chat,
    page,
    site,
  }) => {
    const server = await serveOfficial(revision, register);
    try {
      site.policy += `; connect-src 'self' ${new URL(server.url).origin}`;
      await chat.open();
      expect(await connect(chat, server.url)).toContain('refused by CORS');
      expect(await connect(chat, '/nowhere')).toContain(`${site.url}/nowhere answered HTTP 404`);

      server.headers = allow(site.url, revision);
      server.front = (_, { method }) =>
        method === 'OPTIONS' ? new Response(null, { status: 204 }) : undefined;
      expect(await connect(chat, server.url)).toBe(1);
      site.provider.script([call('reserve', { sku: 'LAMP' }), 'It is reserved.']);
      await chat.say('Reserve a lamp');
      await expect(chat.card).toContainText('Reserve stock');
      await chat.button('Approve').click();
      await expect(chat.log).toContainText('It is reserved.');
      const { runs } = await chat.element.evaluate(async ({ agent }) => (await agent.session()).state);
      expect(runs[0].parts[0].call.result).toEqual({ reserved: 'LAMP' });
      expect(server.calls()).toMatchObject([
        { headers: { authorization: 'Bearer visitor-token', 'mcp-protocol-version': revision } },
      ]);
      expect(await page.evaluate(() => window.violations)).toEqual([]);
    } finally {
      server.close();
    }
  });
}

/** Connects the page to a server on another origin, and approves one call. `redirects` sends `/mcp` to `/mcp/`. */
async function reserveFrom({ chat, site }, revision, { sku = z.string(), alsoAllowed = '', redirects }) {
  const server = await serveOfficial(revision, (each) =>
    each.registerTool('stock.reserve', { inputSchema: z.object({ sku }) }, (args) => text(args.sku)),
  );
  try {
    site.policy += `; connect-src 'self' ${new URL(server.url).origin}`;
    server.headers = allow(site.url, revision);
    server.headers['access-control-allow-headers'] += alsoAllowed;
    server.front = (_, { method, url }) => {
      if (method === 'OPTIONS') return new Response(null, { status: 204 });
      return redirects && !url.endsWith('/') ? Response.redirect(`${url}/`, 307) : undefined;
    };
    await chat.open();
    expect(await connect(chat, server.url)).toBe(1);
    const outcome = chat.element.evaluate((element) => element.callTool('reserve', { sku: '台灯' }));
    await chat.button('Approve').click();
    return { ...(await outcome), sent: server.calls().map(({ headers }) => headers['mcp-param-sku']) };
  } finally {
    server.close();
  }
}

test.describe('a tool with x-mcp-header', () => {
  const sku = z.string().meta({ 'x-mcp-header': 'Sku' });

  test('works from a page on another origin', async ({ chat, site }) => {
    expect(
      await reserveFrom({ chat, site }, revisions[1], { sku, alsoAllowed: ', mcp-param-sku' }),
    ).toMatchObject({
      result: '台灯',
      sent: ['=?base64?5Y+w54Gv?='],
    });
  });

  test('fails, naming the header, where CORS does not allow it', async ({ chat, site }) => {
    expect(await reserveFrom({ chat, site }, revisions[1], { sku })).toMatchObject({
      status: 'failed',
      error: { message: expect.stringContaining('its CORS does not allow: mcp-param-sku') },
    });
  });

  test('works without it where the server neither allows nor needs it', async ({ chat, site }) => {
    expect(await reserveFrom({ chat, site }, revisions[0], { sku })).toMatchObject({
      result: '台灯',
      sent: [undefined],
    });
  });
});

for (const revision of revisions) {
  test(`a page reaches a server of ${revision} that redirects to a trailing slash`, async ({
    chat,
    site,
  }) => {
    expect(await reserveFrom({ chat, site }, revision, { redirects: true })).toMatchObject({
      result: '台灯',
    });
  });
}
