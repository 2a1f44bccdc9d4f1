import { SignJWT } from 'jose';
import { expect, test } from '../../support/fixtures.js';
import { shopPage } from '../../support/site.js';

const secret = 'a secret of at least thirty-two bytes';
const auth = { jwt: { secret, audience: 'assistant' } };
const tokenWith = (claims) =>
  new SignJWT({ sub: 'ada', aud: 'assistant', exp: Date.now() / 1000 + 600, ...claims })
    .setProtectedHeader({ alg: 'HS256' })
    .sign(Buffer.from(secret));

/** Each has the proxy's options, and what the visitor reads in English and in Chinese. */
const faults = {
  'a wrong key': { options: { apiKey: 'wrong-key' }, en: /key for the AI model/, zh: /密钥被拒绝/ },
  'an unknown model': {
    options: {
      upstream: {
        baseURL: 'http://in-process.invalid/v1',
        fetch: async () => Response.json({}, { status: 404 }),
      },
    },
    en: /not set up correctly/,
    zh: /配置有误/,
  },
  'a sign-in that throws': {
    options: { auth: () => Promise.reject(new Error('No session store')) },
    en: /cannot check sign-ins/,
    zh: /登录验证服务暂时不可用/,
  },
  'a wrong audience': {
    options: { auth },
    claims: { aud: 'billing' },
    en: /not working with this site’s sign-in/,
    zh: /登录系统/,
  },
  'a Redis that refuses writes': {
    options: { redis: { client: { on() {}, eval: () => Promise.reject(new Error('READONLY')) } } },
    en: /unavailable at the moment/,
    zh: /暂时无法使用/,
  },
  'an unlisted origin, with the proxy on another': {
    options: { allowedOrigins: ['https://shop.example'] },
    isCrossOrigin: true,
    en: /not set up correctly/,
    zh: /配置有误/,
  },
};

async function openWith({ chat, site, page }, { options, claims, isCrossOrigin }, locale) {
  const warnings = [];
  site.proxyOptions = { ...options, onWarning: (warning) => warnings.push(warning) };
  const host = isCrossOrigin ? `http://localhost:${site.port}` : '';
  site.policy += `; connect-src 'self' ${host}`;
  site.pages['/'] = shopPage(`endpoint="${host}/api/agent" lang="${locale}"`);
  if (claims) await page.setExtraHTTPHeaders({ authorization: `Bearer ${await tokenWith(claims)}` });
  await page.goto(site.url);
  await chat.element.evaluate((element) => {
    element.agent.configure({ recovery: { modelRetries: 0 } });
    element.open = true;
  });
  await chat.element.getByRole('textbox').fill('Hello');
  await page.keyboard.press('Enter');
  return warnings;
}

for (const [name, fault] of Object.entries(faults)) {
  for (const locale of ['en', 'zh']) {
    test(`${name} is not put down to the visitor (${locale})`, async ({ chat, site, page }, { title }) => {
      const warnings = await openWith({ chat, site, page }, fault, locale);
      const alert = chat.element.locator('.alert');
      await expect(alert).toContainText(fault[locale]);
      await expect(alert).not.toContainText(
        /sign in|your connection|请先登录|检查网络|session store|billing|READONLY/i,
      );
      expect(warnings).not.toEqual([]);
      if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/${title}.png` });
    });
  }
}

test('a token that has expired does ask for a sign-in', async ({ chat, site, page }) => {
  await openWith({ chat, site, page }, { options: { auth }, claims: { exp: 1 } }, 'en');
  await expect(chat.element.locator('.alert')).toContainText('You need to sign in');
});
