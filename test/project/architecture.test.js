import { readFileSync } from 'node:fs';
import { createAgent } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { expect, onTestFinished, test } from 'vitest';
import { readSamples } from '../../scripts/read-samples.mjs';

test('the trace on the architecture page is that of a real run of its plan', async () => {
  const samples = readSamples(readFileSync('docs/architecture.md', 'utf8'));
  const sampleIn = (wanted) => samples.find(({ language }) => language === wanted).code;
  const orders = [
    { id: 'A-1', total: 49 },
    { id: 'A-2', total: 32 },
  ];
  const tools = [
    { name: 'listOrders', description: 'List orders.', effect: 'read', execute: () => orders },
    {
      name: 'refundOrder',
      description: 'Refund an order.',
      inputSchema: { type: 'object', properties: { id: { type: 'string' } } },
      execute: () => 'Refunded',
    },
  ];
  const model = scriptedModel([{ plan: { script: sampleIn('js plan') } }, 'Refunded A-2.']);
  const agent = createAgent({ model, tools });
  onTestFinished(() => agent.close());
  const session = await agent.session();
  session.subscribe(({ pending: [card] }) => card && session.approve(card.id));
  await session.send('Refund my orders under $40');

  const { records } = await agent.exportSession(session.id);
  expect(records.map(({ type }) => type)).toEqual(sampleIn('text').match(/^\S+/gm));
});
