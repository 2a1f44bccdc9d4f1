import { chatOn, expect, test } from '../../support/fixtures.js';
import { call } from '../../support/plans.js';
import { exchange } from '../../support/sessions.js';
import { assign } from '../../support/shell.js';
import { requireSignIn, setUser } from '../../support/sign-in.js';
import { shopPage, widgetScript } from '../../support/site.js';

const note = { name: 'salary.txt', mimeType: 'text/plain', buffer: Buffer.from('A secret') };
const refund = call('refundOrder', { orderId: 'A-1041', amount: 49 });
const comeBack = (page) => page.evaluate(() => dispatchEvent(new Event('focus')));
const alertOf = (chat) => chat.element.getByRole('alert');

async function leaveDraft({ chat, site }) {
  await exchange({ chat, site }, 'Where do I live?', 'In Elm Street.');
  await chat.field.pressSequentially('Unsent');
  await chat.element.locator('input[type=file]').setInputFiles(note);
  await expect(chat.button('Remove salary.txt')).toBeVisible();
}

async function expectNothingLeft(chat) {
  await expect(chat.element).toContainText('How can I help?');
  await expect(chat.element).not.toContainText(/Elm Street|salary/);
  await expect(chat.field).toHaveValue('');
}

test.describe('on a site with sign-in', () => {
  test.beforeEach(async ({ context, site }) => {
    requireSignIn(site);
    await setUser(context, site, 'alice');
  });

  test('an open page follows the cookie, with a fresh field that Undo cannot fill', async ({
    chat,
    site,
    page,
    context,
  }) => {
    await chat.open();
    await leaveDraft({ chat, site });
    await chat.field.focus();
    await setUser(context, site, 'bob');
    await comeBack(page);
    await expectNothingLeft(chat);
    await expect(chat.field).toBeFocused();
    for (const keys of ['z', 'z', 'Shift+z', 'Shift+z']) {
      await page.keyboard.press(`ControlOrMeta+${keys}`);
      await expect(chat.field).toHaveValue('');
    }
    await page.reload();
    await expectNothingLeft(chat);

    await setUser(context, site, 'alice');
    await comeBack(page);
    await expect(chat.log).toContainText('Elm Street');
    await expect(chat.field).toHaveValue('Unsent');
    await expect(chat.button('Remove salary.txt')).toBeVisible();
  });

  test('a single-page app signs out and in by its own requests, and the panel follows', async ({
    chat,
    site,
    page,
  }) => {
    await chat.open();
    await exchange({ chat, site }, 'Where do I live?', 'In Elm Street.');
    const become = (user) => page.evaluate(async (name) => (await fetch(`/sign-in/${name}`)).text(), user);
    await become('nobody');
    await expect(alertOf(chat)).toContainText('You need to sign in');
    await expect(chat.element).not.toContainText('Elm Street');
    await chat.say('Typed meanwhile');
    await become('alice');
    await expect(chat.log).toContainText('Elm Street');
    await expect(alertOf(chat)).toBeEmpty();
    await expect(chat.field).toHaveValue('Typed meanwhile');
  });

  test('what the next user sends from a stale page is left nowhere for the first', async ({
    chat,
    site,
    page,
    context,
  }) => {
    await chat.open();
    await exchange({ chat, site }, 'Where do I live?', 'In Elm Street.');
    await setUser(context, site, 'bob');
    await chat.say('Bob’s secret');
    await expectNothingLeft(chat);
    await setUser(context, site, 'alice');
    await page.reload();
    await expect(chat.log).toContainText('Elm Street');
    await expect(chat.element).not.toContainText('secret');
    await expect(chat.field).toHaveValue('');
  });

  test('while the site cannot be reached, a new page shows nothing and an approval waits', async ({
    chat,
    site,
    page,
    context,
  }) => {
    site.provider.script([refund, 'Refunded.']);
    await chat.open();
    await chat.say('Refund the lamp');
    await expect(chat.card).toBeVisible();
    await context.route('**/api/agent/**', (route) => route.abort());
    await page.reload();
    await expect(alertOf(chat)).toContainText('could not be reached');
    await expect(chat.element).not.toContainText('lamp');
    await context.unrouteAll();
    await chat.button('Retry').click();
    await expect(chat.card).toBeVisible();

    await context.setOffline(true);
    await chat.button('Approve').click();
    await expect(alertOf(chat)).toContainText('Waiting for the site to answer');
    await context.setOffline(false);
    await expect(chat.log).toContainText('Refunded.');
    await expect(alertOf(chat)).toBeEmpty();
    expect(site.backend.counts()).toEqual({ refundOrder: 1 });
  });

  test('History offers what was stored with no user, untitled, and a claimed run waits', async ({
    chat,
    site,
    page,
  }) => {
    site.proxyOptions.auth = 'anonymous';
    site.provider.script([refund]);
    await chat.open();
    await chat.say('Refund the lamp');
    await expect(chat.card).toBeVisible();
    requireSignIn(site);
    await page.reload();
    await expect(chat.element).toContainText('How can I help?');
    await chat.button('History').click();
    await chat.element.getByRole('button', { name: /^Earlier conversation/ }).click();
    await expect(chat.element).toContainText('may be someone else’s');
    await expect(chat.element).not.toContainText('lamp');
    await chat.button('It is mine').click();
    await expect(chat.log).toContainText('Refund the lamp');
    await expect(chat.button('Resume')).toBeVisible();
    expect(site.backend.calls).toEqual([]);
  });

  const signOutHere = (page) =>
    page.evaluate(async () => {
      const { createAgent } = await import('/agent-chat/agent-chat.js');
      await fetch('/sign-in/nobody');
      await createAgent({ endpoint: '/api/agent' }).signOut();
    });
  const signOuts = {
    'on a logout page': async ({ chat, page }) => {
      await chat.open('/logout');
      await signOutHere(page);
      expect(await page.evaluate(() => JSON.stringify(sessionStorage))).not.toMatch(/Unsent|secret/);
    },
    'in another tab, while this one is on a page with no chat': async ({ chat, site, context }) => {
      await chat.open('/logout');
      const other = await context.newPage();
      await other.goto(`${site.url}/logout`);
      await signOutHere(other);
    },
    'after unmounting': ({ chat }) =>
      chat.element.evaluate(async (element) => {
        element.remove();
        await fetch('/sign-in/nobody');
        await element.agent.signOut();
      }),
  };
  for (const [where, signOut] of Object.entries(signOuts)) {
    test(`signOut ${where} clears the conversation, the draft and its file`, async ({
      chat,
      site,
      page,
      context,
    }) => {
      site.pages['/logout'] = '';
      await chat.open();
      await leaveDraft({ chat, site });
      await signOut({ chat, site, page, context });
      await setUser(context, site, 'alice');
      await chat.open();
      await expectNothingLeft(chat);
    });
  }
});

test('an endpoint on another origin, whose CORS covers only its one route, works as before', async ({
  chat,
  site,
  page,
}) => {
  const other = `http://localhost:${site.port}`;
  site.policy = `default-src 'self' ${other}`;
  site.pages['/'] = shopPage(`endpoint="${other}/plain"`);
  await page.route(`${other}/plain/**`, (route) => {
    if (route.request().url().endsWith('/identity'))
      return route.fulfill({ status: 404, headers: { 'access-control-allow-origin': other } });
    const json = { choices: [{ message: { content: 'From afar.' }, finish_reason: 'stop' }] };
    const status = route.request().postDataJSON().messages ? 200 : 400;
    return route.fulfill({ status, json, headers: { 'access-control-allow-origin': '*' } });
  });
  await chat.open();
  await chat.say('Hello');
  await expect(chat.log).toContainText('From afar.');
});

for (const which of ['the agent that it kept', 'the element’s new agent']) {
  test(`after \`user\` is cleared, signOut on ${which} deletes that user’s conversations`, async ({
    chat,
    site,
  }) => {
    await chat.open();
    await assign(chat, { user: 1 });
    await leaveDraft({ chat, site });
    await chat.element.evaluate(async (element, usesKept) => {
      const { agent } = element;
      element.user = undefined;
      await element.updateComplete;
      await (usesKept ? agent : element.agent).signOut();
    }, which.endsWith('kept'));
    await assign(chat, { user: 1 });
    await expectNothingLeft(chat);
  });
}

test('no value of any setting throws into the page that sets it', async ({ chat, site, page }) => {
  site.pages['/'] = widgetScript;
  await chat.open();
  const thrown = await page.evaluate(async () => {
    const names = [...customElements.get('agent-chat').elementProperties.keys(), 'agent'];
    const faults = [];
    for (const name of names) {
      for (const value of [1, 0, true, false, null, 'text', {}, [{}], 10n]) {
        const element = Object.assign(document.createElement('agent-chat'), { model: { stream() {} } });
        try {
          element[name] = value;
          document.body.replaceChildren(element);
          element.registerTool({ name: 'look', description: 'Looks.', execute() {} })();
          await element.updateComplete;
        } catch (error) {
          faults.push(`${name} = ${value}: ${error}`);
        }
      }
    }
    return faults;
  });
  expect(thrown).toEqual([]);
});

test.describe('an element that is remounted, as routes do', () => {
  /** `window.mount()` adds an element with the shop's tools, and gives the function that takes both away. */
  test.beforeEach(async ({ chat, site, page }) => {
    site.pages['/'] = widgetScript;
    site.provider.script([refund, 'Refunded.']);
    await chat.open();
    await page.evaluate(async () => {
      const { shopTools } = await import('/pages/shop-tools.js');
      window.mount = () => {
        const element = Object.assign(document.createElement('agent-chat'), { endpoint: '/api/agent' });
        document.body.append(element);
        const removers = shopTools.map((tool) => element.registerTool(tool));
        window.unmount = () => {
          element.remove();
          for (const remove of removers) remove();
        };
      };
      window.mount();
    });
    await chat.say('Refund the lamp');
    await expect(chat.card).toBeVisible();
  });

  test('runs the approved write with its own tools', async ({ chat, site, page }) => {
    await page.evaluate(() => window.unmount() ?? window.mount());
    await chat.button('Approve').click();
    await expect(chat.log).toContainText('Refunded.');
    expect(site.backend.counts()).toEqual({ refundOrder: 1 });
  });

  test('gets the outcome of a write that was in flight', async ({ chat, site, page }) => {
    const release = site.backend.hold('refundOrder');
    await chat.button('Approve').click();
    await expect.poll(() => site.backend.calls).toHaveLength(1);
    await page.evaluate(() => window.unmount() ?? window.mount());
    await expect(chat.log).toContainText('Refund the lamp');
    release();
    await expect(chat.log).toContainText('Refunded.');
    expect(site.backend.counts()).toEqual({ refundOrder: 1 });
  });

  test('leaves its run to another tab that has the tool', async ({ site, page, context }) => {
    site.pages['/shop'] = shopPage();
    const other = chatOn(await context.newPage(), site);
    await other.open('/shop');
    await page.evaluate(() => window.unmount());
    await other.button('Approve').click();
    await expect(other.log).toContainText('Refunded.');
    expect(site.backend.counts()).toEqual({ refundOrder: 1 });
  });
});
