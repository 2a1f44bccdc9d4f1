import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { createAgent, memoryJournal } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startRelay } from '../../bench/eval/relay.js';

test('a recorded run with a script is replayed later that day without asking the endpoint again', async () => {
  const model = scriptedModel(['```plan\nreturn (await orders({})).length;\n```', 'Two.']);
  const server = serve({
    fetch: model.handler,
    port: 0,
    hostname: '127.0.0.1',
    overrideGlobalObjects: false,
  });
  await once(server, 'listening');
  const folder = mkdtempSync(join(tmpdir(), 'relay-'));
  onTestFinished(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });

  async function run() {
    const endpoint = `http://127.0.0.1:${server.address().port}`;
    const relay = await startRelay({
      endpoint,
      record: join(folder, 'replies'),
      onOutage: expect.unreachable,
    });
    const tools = [{ name: 'orders', description: 'List orders.', effect: 'read', execute: () => [1, 2] }];
    const meter = relay.meter();
    const agent = createAgent({ endpoint: meter.endpoint, tools, journal: memoryJournal() });
    const { text } = await (await agent.newSession()).send('How many orders?');
    await Promise.all(meter.exchanges);
    agent.close();
    relay.close();
    return text;
  }
  vi.useFakeTimers({ toFake: ['Date'], now: new Date(2027, 0, 5, 9) });
  onTestFinished(() => vi.useRealTimers());
  const first = await run();
  vi.setSystemTime(new Date(2027, 0, 5, 15, 30));
  expect([first, await run()]).toEqual(['Two.', 'Two.']);
  model.assertDone();
});
