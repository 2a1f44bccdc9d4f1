import AxeBuilder from '@axe-core/playwright';
import { createAgent, memoryJournal } from 'agent-chat';
import { createSessionServer } from 'agent-chat/server';
import { scriptedModel } from 'agent-chat/testing';
import {
  costlyLogs,
  forgedLogs,
  markup,
  realLogs,
  withTextAdded,
} from '../../integrations/inspector/forged-logs.js';
import { test as base, expect } from '../support/fixtures.js';

const script = '<script type="module" src="/agent-chat/inspector.js"></script>';

/** A real session server behind the page's requests, where the header `x-user` says who calls. */
const test = base.extend({
  desk: async ({ page, site, chat }, use) => {
    const server = createSessionServer({
      database: ':memory:',
      auth: ({ headers }) => (headers.has('x-user') ? { user: headers.get('x-user') } : undefined),
      staff: ({ user }) => user === 'staff',
    });
    const post = (url, headers, body) => server(new Request(url, { method: 'POST', headers, body }));
    const element = page.locator('agent-support');
    const desk = {
      server,
      element,
      /** The path of every request of the page, but for its own files. */
      requests: [],
      /** May delay a request, or answer it and return true. */
      intercept: () => {},
      rows: element.getByRole('listitem').getByRole('button'),
      alert: element.getByRole('alert'),
      button: (name) => element.getByRole('button', { name }),
      region: (name) => element.getByRole('region', { name, exact: true }),
      signIn: (user) =>
        element.evaluate(
          (view, name) => void Object.assign(view, { headers: name ? { 'x-user': name } : {} }),
          user,
        ),
      async store(user, info, records = realLogs[0]) {
        const body = {
          scope: 'shop',
          info: { createdAt: 1, updatedAt: 1, ...info },
          position: 0,
          id: info.id,
          records,
        };
        const headers = { 'x-user': user, 'content-type': 'application/json' };
        const response = await post(`${site.url}/journal/append`, headers, JSON.stringify(body));
        expect(await response.json()).toEqual({ appended: true });
      },
      async open(user = 'staff') {
        await chat.open();
        await desk.signIn(user);
      },
    };
    site.pages['/'] =
      `<main><h1>Support</h1><agent-support url="/api/sessions"></agent-support></main>${script}`;
    page.on('request', (request) => {
      const { pathname } = new URL(request.url());
      if (!/^\/($|favicon|pages\/|agent-chat\/inspector)/.test(pathname)) desk.requests.push(pathname);
    });
    await page.route('**/api/sessions/**', async (route, request) => {
      if (await desk.intercept(route, request.postDataJSON())) return;
      const response = await post(request.url(), request.headers(), request.postData());
      await route.fulfill({
        status: response.status,
        contentType: 'application/json',
        body: await response.text(),
      });
    });
    await use(desk);
    await server.close();
    // It only reads, and neither loads the engine nor fetches what a record names.
    expect(desk.requests.filter((path) => !/^\/api\/sessions\/support\/(list|read)$/.test(path))).toEqual([]);
    expect(await page.evaluate(() => window.ran)).toBeUndefined();
  },
});

/** Three runs. In the second the page changes and a refund fails, and the visitor complains. */
async function complaint() {
  const journal = memoryJournal();
  let order = 'A-1';
  const refund = () => {
    order = 'B-2';
    throw new Error('The payment service is down.');
  };
  const agent = createAgent({
    journal,
    context: () => ({ order, customer: 'Gold' }),
    tools: [{ name: 'refundOrder', description: 'Refund.', effect: 'read', retries: 0, execute: refund }],
    model: scriptedModel([
      'It arrived on Monday.',
      { calls: [{ name: 'refundOrder', args: {} }] },
      'I could not refund it.',
      'مع السلامة',
    ]),
  });
  const session = await agent.session();
  await session.send('Where is my lamp?');
  const { id: runId } = await session.send('It is broken. Refund it');
  await session.rate(runId, 'down', 'I still have no money back.');
  await session.report('Please call me.');
  await session.send('شكرا، سأتصل بكم');
  const { records } = await session.export();
  agent.close();
  const support = { status: 'completed', rating: 'down', isReported: true };
  return { runId, records, info: { id: session.id, title: 'Where is my lamp?', support } };
}

test('staff find a complaint and read what went wrong, by keyboard', async ({ page, desk }) => {
  const { info, records, runId } = await complaint();
  await desk.store('ada', info, records);
  await desk.store('bo', {
    id: 'fine',
    title: 'Opening hours',
    support: { status: 'completed', rating: 'up' },
  });
  await desk.store('bo', { id: 'down', title: 'Track my parcel', support: { status: 'failed' } });
  await desk.open();
  await expect(desk.rows).toHaveCount(3);

  const look = async (name) => {
    for (const [colorScheme, width] of [
      ['dark', 360],
      ['light', 1280],
    ]) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
      if (process.env.SCREENSHOTS)
        await desk.element.screenshot({ path: `${process.env.SCREENSHOTS}/${name}-${width}.png` });
    }
  };
  await look('support-list');

  const field = (name) => desk.element.getByLabel(name);
  await field('User id').fill('bo');
  await expect(desk.rows).toHaveCount(2);
  await field('Last run').selectOption('Failed');
  await expect(desk.rows).toHaveText([/Track my parcel/]);
  await field('Reported only').check();
  await desk.button('Clear the filters').click();
  await expect(desk.rows).toHaveCount(3);
  await expect(field('User id')).toHaveValue('');
  await expect(field('Last run')).toHaveValue('');
  await field('Rating').selectOption('Thumbs down');
  await field('Reported only').check();
  await expect(desk.rows).toHaveText([/lamp.*Reported\s+Thumbs down\s+Succeeded\s+ada/s]);
  await expect(desk.element.getByRole('status')).toHaveText('Page 1: 1 conversation');

  await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect(desk.element.getByRole('heading', { name: 'Where is my lamp?' })).toBeFocused();
  // It opens at the run that was rated down.
  for (const fact of [`User id ada Session id ${info.id} Run id ${runId}`, 'after run 2 Please call me.'])
    await expect(desk.element.locator('.about')).toContainText(new RegExp(fact.replaceAll(' ', '\\s*')));
  await expect(desk.region('Conversation').getByRole('listitem')).toHaveText([
    /Where is my lamp\?.*It arrived on Monday\./s,
    /Refund it.*could not refund.*Thumbs down\s*I still have no money back.*refundOrder.*payment service is down/s,
    /مع السلامة/,
  ]);
  await expect(desk.region('Page context')).toContainText(/At Send.*"A-1".*model call 2.*changed.*"B-2"/s);
  await expect(desk.element.getByRole('treeitem', { name: /^Tool: refundOrder, Failed/ })).toBeVisible();
  await look('support-conversation');
  await desk.button('Steps of run 3').press('Enter');
  await expect(desk.region('Page context')).toContainText(/^(?!.*A-1).*At Send.*"B-2"/s);
  await expect(field(/^Run$/)).toHaveValue('2');

  await desk.button('Back to the list').press('Enter');
  await expect(desk.rows).toBeFocused();
  await expect(field('Rating')).toHaveValue('down');
});

test('pages turn, and a slow reply never shows under another filter or row', async ({ page, desk }) => {
  const { info, records } = await complaint();
  await desk.store('ada', info, records);
  for (let index = 0; index < 51; index++)
    await desk.store('bo', { id: `s${index}`, title: `Question ${index}` });
  await desk.open();
  await expect(desk.rows).toHaveCount(50);
  await desk.button('Older').press('Enter');
  await expect(desk.rows).toHaveCount(2);
  await expect(desk.button('Older')).toBeFocused();
  await expect(desk.button('Older')).toBeDisabled();
  await desk.button('Newer').click();
  await expect(desk.rows).toHaveCount(50);

  // The replies about one user come only when they are released, as if aborting a request came too late.
  await page.evaluate(() => {
    const { fetch } = window;
    window.held = [];
    window.fetch = async (url, init) => {
      const response = await fetch(url, { ...init, signal: undefined });
      if (JSON.parse(init.body).user === window.slow)
        await new Promise((release) => window.held.push(release));
      return response;
    };
  });
  const overtake = async (slow, first, second) => {
    await page.evaluate((slow) => void Object.assign(window, { slow }), slow);
    await first();
    await page.waitForFunction(() => window.held.length);
    await expect(desk.element.getByRole('status')).toHaveText('Loading');
    await expect(desk.rows).toHaveCount(0);
    await second();
    await page.evaluate(() => new Promise((done) => setTimeout(done, 200, window.held.pop()())));
  };
  const user = desk.element.getByLabel('User id');
  await overtake(
    'bo',
    () => user.fill('bo'),
    async () => {
      await user.fill('ada');
      await expect(desk.rows).toHaveCount(1);
    },
  );
  expect(await desk.rows.count()).toBe(1);

  await user.fill('');
  await desk.button('Older').click();
  await overtake(
    'ada',
    () => desk.button(/lamp/).click(),
    async () => {
      await desk.button('Back to the list').click();
      await desk.button(/^Question/).click();
      await expect(desk.region('Conversation')).toContainText('Wrong');
    },
  );
  expect(await desk.element.locator('.root').textContent()).not.toContain('lamp');
});

test('empty, refused and offline states say what to do, and keep nothing from a refused person', async ({
  page,
  desk,
}) => {
  await desk.open('');
  await expect(desk.alert).toContainText('You are signed out');
  await desk.signIn('ada');
  await expect(desk.alert).toContainText('Staff only');
  await desk.element.evaluate((view) => {
    window.user = 'staff';
    view.headers = ({ refresh }) => (refresh && window.user ? { 'x-user': window.user } : {});
  });
  await expect(desk.element).toContainText('No conversations yet');

  await desk.store('ada', { id: 'one', title: 'First' });
  await desk.store('bo', { id: 'two', title: 'Second' });
  desk.intercept = (route) => route.abort().then(() => true);
  await desk.button('Refresh').click();
  await expect(desk.alert).toContainText('The server cannot be reached');
  if (process.env.SCREENSHOTS)
    await desk.element.screenshot({ path: `${process.env.SCREENSHOTS}/support-offline.png` });
  desk.intercept = (route) => route.fulfill({ body: '<h1>Sign in</h1>' }).then(() => true);
  await page.evaluate(() => dispatchEvent(new Event('online')));
  await expect(desk.alert).toContainText('support/list answered HTTP 200, and not as a session server does');
  desk.intercept = () => {};
  await desk.button('Try again').click();
  await expect(desk.rows).toHaveCount(2);

  await desk.server.deleteUser({ user: 'bo' });
  await desk.button(/Second/).click();
  await expect(desk.alert).toContainText('It has been deleted');
  await desk.button('Back to the list').click();
  await desk.button(/First/).click();
  // As a framework does at each render.
  await desk.element.evaluate((view) => {
    const { headers } = view;
    view.headers = (asked) => headers(asked);
  });
  await expect(desk.region('Conversation')).toBeVisible();
  await page.evaluate(() => delete window.user);
  await desk.button('Refresh').click();
  await expect(desk.alert).toContainText('You are signed out');
  await expect(desk.element).not.toContainText('First');

  await desk.element.evaluate((view) => view.removeAttribute('url'));
  await expect(desk.alert).toContainText('Set the url attribute');
});

test('whatever a log holds stays text, and fits the page', async ({ page, desk }) => {
  const { records } = withTextAdded((await complaint()).records, markup);
  await desk.store(markup, { id: 'one', title: markup }, [...records, 'lost']);
  await desk.open();
  await desk.button(markup).click();
  await expect(desk.alert).toContainText('1 record of this session could not be read');
  for (const name of ['Conversation', 'Page context', 'Span details'])
    await expect(desk.region(name)).toContainText(markup);

  const logs = [...realLogs.map((log) => withTextAdded(log, markup)), ...forgedLogs(100, 2)];
  const faults = await page.evaluate(
    async (texts) => {
      const found = [];
      for (const [index, text] of texts.entries()) {
        const inspector = Object.assign(document.createElement('agent-inspector'), { sessions: [text] });
        document.body.append(inspector);
        const all = (selector) => [...(inspector.shadowRoot?.querySelectorAll(selector) ?? [])];
        while (!all('.pickers, .problem').length) await new Promise((resolve) => setTimeout(resolve));
        for (const turn of all('.turn button').keys()) {
          for (let row = -1; row < all('.row').length; row++) {
            (all('.row')[row] ?? all('.turn button')[turn]).click();
            await inspector.updateComplete;
            if (all('a, img, script, iframe, [src], [href]').length) found.push(`${index} has markup`);
            if (all('.root')[0].textContent.length > 150_000) found.push(`${index} is too long`);
          }
        }
        if (all('.root')[0].scrollWidth > innerWidth) found.push(`${index} is too wide`);
        inspector.remove();
      }
      return found;
    },
    logs.map((log) => JSON.stringify(log)),
  );
  expect(faults).toEqual([]);
});

test('a huge log is paged or refused, and a costly one can be left', async ({ page, desk }) => {
  const [message] = costlyLogs.reports(0);
  const long = Array.from({ length: 2000 }, (_, index) => ({
    ...message,
    run: `r${index}`,
    text: `Message ${index}`,
  }));
  await desk.store('ada', { id: 'long', title: 'Long' }, long);
  await desk.store('ada', { id: 'many', title: 'Many' }, costlyLogs.reports(50_000));
  await desk.store('ada', { id: 'wide', title: 'Wide' }, costlyLogs.calls(40_001));
  await desk.store('ada', { id: 'costly', title: 'Costly' }, costlyLogs.replacements(30_000));
  await desk.open();
  const reopen = async (title) => {
    await desk.button('Back to the list').click();
    await desk.button(title).click();
  };

  await desk.button(/^Long/).click();
  await expect(desk.region('Conversation').getByRole('listitem')).toHaveCount(50);
  await desk.button('1,950 earlier runs').click();
  await expect(desk.element.getByRole('treeitem', { name: /Message 1949,/ })).toBeVisible();
  await reopen(/^Many/);
  await expect(desk.alert).toContainText('It has over 50,000 records');
  await reopen(/^Wide/);
  await expect(desk.alert).toContainText('one run lists over 40000 calls');

  // Once it can be downloaded, it is being traced, which would take minutes.
  await reopen(/^Costly/);
  await expect(desk.button('Download session')).toBeVisible();
  await reopen(/^Costly/);
  await expect(desk.button('Download session')).toBeVisible();
  await page.evaluate(() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 10_000;
  });
  await expect(desk.alert).toContainText('take over 10 seconds to read');
});
