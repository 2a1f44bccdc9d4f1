import { call } from '../browser/support/plans.js';
import { providerKey } from '../browser/support/provider.js';
import { shopScript } from '../browser/support/site.js';
import { ask, clearOf, event, expect, test } from './replicas/fixtures.js';

const times = (count, work) => Promise.all(Array.from({ length: count }, (_, index) => work(index)));
const admitted = (replies) => replies.filter(({ status }) => status === 200);
const outcomes = async (replies) => new Set(await Promise.all(replies.map(({ ended }) => ended)));
const expectBothUsed = (replicas) =>
  expect.poll(() => replicas.every((replica) => replica.entries('request').length)).toBe(true);

test('each event comes through nginx before the next is written', async ({ stack }) => {
  const { url } = await stack.pair();
  const { streams } = stack.provider;
  let control;
  const controlled = ask(`${url}/buffered`).then((reply) => {
    control = reply;
  });
  await expect.poll(() => streams.length).toBe(1);

  for (const index of [1, 2]) {
    const reply = await ask(url, { headers: { 'accept-encoding': 'gzip' } });
    let written = event('One');
    for (const word of ['Two', 'Three']) {
      await expect.poll(() => reply.text).toBe(written);
      streams[index].write(event(word));
      written += event(word);
    }
    await expect.poll(() => reply.text).toBe(written);
  }
  // Its event was the first to be written, so this nginx does buffer unless it is told not to.
  expect(control?.text ?? '').toBe('');
  stack.provider.finish();
  await controlled;
  await expect.poll(() => control.text).toContain('[DONE]');
});

test('parallel requests through both replicas cannot overspend one budget', async ({ stack }) => {
  // Each reserves a little over 10,000 tokens, and then spends 10,000.
  const { url, replicas } = await stack.pair(['--total-tokens-per-day', '55000']);
  const replies = await times(30, (index) => ask(url, { from: `127.0.1.${index + 1}` }));
  expect([admitted(replies).length, stack.provider.streams.length]).toEqual([5, 5]);
  stack.provider.finish(10_000);
  expect(await outcomes(replies)).toEqual(new Set([undefined, 'too_many_streams']));
  await expectBothUsed(replicas);
  for (const replica of replicas) expect(await (await ask(replica.url)).ended).toBe('budget_exceeded');
});

test('the replicas share one count of streams, and a place freed on one is free on the other', async ({
  stack,
}) => {
  const { url, replicas } = await stack.pair(['--user-concurrent-streams', '3']);
  const replies = await times(12, () => ask(url));
  expect(admitted(replies)).toHaveLength(3);
  stack.provider.finish();
  expect(await outcomes(replies)).toEqual(new Set([undefined, 'too_many_streams']));
  await expectBothUsed(replicas);
  for (const replica of replicas) {
    const again = await times(3, () => ask(replica.url));
    expect(admitted(again)).toHaveLength(3);
    stack.provider.finish();
    await outcomes(again);
  }
});

test('the replicas share one rate, and take X-Forwarded-For only from nginx', async ({ stack }) => {
  const { url, replicas } = await stack.pair(['--user-requests-per-minute', '4']);
  await clearOf(60_000, 10_000);
  const claiming = (index) => ({ from: '127.0.0.9', headers: { 'x-forwarded-for': `203.0.113.${index}` } });
  const replies = await times(10, (index) => ask(url, claiming(index)));
  expect(admitted(replies)).toHaveLength(4);
  expect((await ask(replicas[0].url, claiming(99))).status).toBe(429);
  expect((await ask(url, { from: '127.0.0.10' })).status).toBe(200);
  stack.provider.finish();
  expect(await outcomes(replies)).toEqual(new Set([undefined, 'rate_limited']));
  const addresses = () =>
    replicas.flatMap((replica) => replica.entries('request')).map(({ address }) => address);
  await expect.poll(() => addresses().sort()).toEqual(['127.0.0.10', ...Array(11).fill('127.0.0.9')]);
});

test('a replica that shuts down frees its places for the other', async ({ stack }) => {
  const args = ['--user-concurrent-streams', '1', '--shutdown-grace-ms', '0'];
  const [leaving, staying] = await times(2, () => stack.replica(args));
  const reply = await ask(leaving.url);
  expect((await ask(staying.url)).status).toBe(429);
  leaving.child.kill('SIGTERM');
  expect(await reply.ended).toBe('shutting_down');
  expect(await leaving.ended).toMatchObject({ code: 0, errors: '' });
  expect((await ask(staying.url)).status).toBe(200);
});

for (const signal of ['SIGKILL', 'SIGTERM']) {
  test(`a run survives a ${signal} to its replica in mid-stream, and repeats no write`, async ({
    stack,
    site,
    chat,
  }) => {
    const { url, replicas } = await stack.pair(
      [
        '--origin',
        site.url,
        '--widget-path',
        '/agent-chat',
        '--metrics-port',
        '0',
        '--shutdown-grace-ms',
        '0',
      ],
      { OPENAI_BASE_URL: `${site.url}/provider`, OPENAI_API_KEY: providerKey },
    );
    site.policy = `default-src 'self' ${url}`;
    site.pages['/'] = `<agent-chat endpoint="${url}/api/agent"></agent-chat>
      <script type="module" src="${url}/agent-chat/agent-chat.js"></script>${shopScript}`;
    site.provider.script([call('refundOrder', { orderId: 'A-1041', amount: 49 }), 'The lamp is refunded.']);
    await chat.open();
    await chat.say('Refund the lamp');
    await expect(chat.button('Approve')).toBeVisible();
    const doomed = site.provider.stream();
    doomed.write('I have begun to ');
    await chat.button('Approve').click();
    await expect(chat.log).toContainText('I have begun');

    const isStreaming = await times(2, async (index) => {
      const metrics = await fetch((await replicas[index].logged('listening')).metricsUrl);
      return (await metrics.text()).includes('\nagent_chat_open_streams 1');
    });
    replicas[isStreaming.indexOf(true)].child.kill(signal);

    await expect(chat.log).toContainText('The lamp is refunded.');
    await expect(chat.log).not.toContainText('I have begun');
    expect(site.backend.counts()).toEqual({ refundOrder: 1 });
    expect(site.provider.requests).toHaveLength(3);
    expect(site.provider.requests[2].messages.filter(({ role }) => role === 'tool')).toHaveLength(1);
  });
}
