import { officialServer } from '../../integrations/a2a/official-server.js';
import { expect, test } from '../support/fixtures.js';
import { call } from '../support/plans.js';
import { widgetScript } from '../support/site.js';

test('a remote agent shows progress, outlasts a reload, asks, and is cancelled by Stop', async ({
  chat,
  site,
  page,
}) => {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const gate = (request, response, next) => {
    response.set({
      'access-control-allow-origin': site.url,
      'access-control-allow-headers': 'authorization, content-type, a2a-version',
    });
    return request.method === 'OPTIONS' ? response.sendStatus(204) : next();
  };
  const remote = await officialServer(
    async ({ text, status, artifact }) => {
      if (text === 'East') {
        artifact([{ text: 'Approved for the east.' }, { raw: 'AAEC', mediaType: 'image/png' }]);
        return status('COMPLETED');
      }
      status('WORKING', `Reading <b>${text}</b>`);
      await (text === 'the report' ? released : new Promise(() => {}));
      status('INPUT_REQUIRED', 'Which region?');
    },
    { gate },
  );
  try {
    site.policy += `; connect-src 'self' ${remote.url}`;
    site.pages['/'] = `<agent-chat endpoint="/api/agent" data-agent="${remote.url}"></agent-chat>
      ${widgetScript}<script type="module" src="/pages/a2a.js"></script>`;
    const review = (task) => call('ask_compliance_desk', { task });
    site.provider.script([review('the report'), 'It passed.', review('the appendix')]);
    await chat.open();
    await page.locator('[data-connected]').waitFor({ state: 'attached' });
    await chat.say('Have it reviewed');
    await chat.button('Approve').click();
    await expect(chat.step('Compliance Desk')).toContainText('Reading <b>the report</b>');
    await expect(chat.progress).toHaveText('Compliance Desk › Reading <b>the report</b>');

    await page.reload();
    await expect.poll(() => remote.requests.map(({ method }) => method)).toContain('SubscribeToTask');
    release();
    await expect(chat.card).toContainText('Question from Compliance Desk');
    await expect(chat.status).toContainText('Question from Compliance Desk');
    await chat.say('East');
    await expect(chat.log).toContainText('It passed.');
    expect(remote.messages.map(({ text }) => text)).toEqual(['the report', 'East']);
    expect(site.provider.requests.at(-1).messages.at(-1).content).toContain('data:image/png;base64,AAEC');

    await chat.say('And the appendix');
    await chat.button('Approve').click();
    await expect(chat.progress).toContainText('the appendix');
    await chat.button('Stop').click();
    await expect.poll(() => remote.cancelled).toEqual([remote.messages[2].taskId]);
  } finally {
    remote.close();
  }
});
