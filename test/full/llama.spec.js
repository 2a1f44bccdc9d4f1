import OpenAI from 'openai';
import { expect, test } from '../browser/support/fixtures.js';
import { widgetScript } from '../browser/support/site.js';
import { ensureLlamaServer, startLlamaServer } from './llama-server.js';

// The model is real but tiny, so these tests hold it to the protocol and not to sense.
const apiKey = 'llama-0123456789';
let server;

test.beforeAll(async () => {
  test.setTimeout(600_000);
  const program = ensureLlamaServer();
  test.skip(
    !program,
    'There is no llama-server, and no micromamba to install it. Install one, or set LLAMA_SERVER_PATH.',
  );
  server = await startLlamaServer(program, apiKey);
});
test.afterAll(() => server?.stop());

const upstream = (fields) => ({ provider: 'llama.cpp', baseURL: server.baseURL, apiKey, ...fields });
const clientOf = (site) => new OpenAI({ baseURL: `${site.url}/api/agent`, apiKey: 'unused', maxRetries: 0 });

test('the widget runs a call from llama-server, and shows its answer to the result', async ({
  chat,
  site,
}) => {
  const records = [];
  const replies = [];
  const steering = (body) => ({
    upstream: upstream({
      body: { ...body, temperature: 0, parallel_tool_calls: false },
      async fetch(request) {
        const { messages } = await request.clone().json();
        const response = await fetch(request);
        replies.push({
          messages,
          text: response
            .clone()
            .text()
            .catch(() => ''),
        });
        return response;
      },
    }),
    maxOutputTokens: 60,
    onRequestEnd: (record) => records.push(record),
  });
  site.pages['/'] = `<agent-chat endpoint="/api/agent"></agent-chat>${widgetScript}`;
  // The model never ends a reply by itself, so it is stopped after its first call.
  site.proxyOptions = steering({ tool_choice: 'required', stop: ['</tool_call>'] });
  await chat.open();
  await chat.element.evaluate((element) => {
    element.agent.configure({ planning: 'never' });
    element.registerTool({
      name: 'checkStock',
      title: 'Check stock',
      description: 'Counts the items in stock.',
      needsApproval: true,
      inputSchema: {
        type: 'object',
        properties: { item: { type: 'string', enum: ['lamp'] } },
        required: ['item'],
      },
      execute: () => ({ inStock: 42 }),
    });
  });
  // Even a required call may follow text, so the model is given a turn to copy.
  await chat.say(
    'assistant\n<tool_call>\n{"name": "checkStock", "arguments": {"item": "lamp"}}\n</tool_call>',
  );
  await expect(chat.card.getByRole('definition')).toHaveText(['lamp'], { timeout: 40_000 });

  // Plain words only, or it would repeat the call.
  site.proxyOptions = steering({ tool_choice: 'none', grammar: 'root ::= "The" (" " [a-z]{2,8}){5} "."' });
  await chat.button('Approve').click();
  await expect.poll(() => records.length, { timeout: 30_000 }).toBe(2);
  for (const record of records) {
    expect(record.status).toBe(200);
    expect(Math.min(record.inputTokens, record.outputTokens)).toBeGreaterThan(0);
  }
  expect(replies[1].messages.at(-1)).toMatchObject({ role: 'tool', content: expect.stringContaining('42') });
  const pieces = [...(await replies[1].text).matchAll(/^data: (\{.*)$/gm)].flatMap(
    ([, json]) => JSON.parse(json).choices[0]?.delta.content || [],
  );
  expect(pieces.length).toBeGreaterThan(1);
  await expect(chat.log).toContainText(pieces.join(''));
  await expect(chat.button('Stop')).toBeHidden();
});

for (const api of ['chat', 'responses']) {
  test(`the official client gets text, usage and a typed error from llama-server's ${api} API`, async ({
    site,
  }) => {
    site.proxyOptions = { upstream: upstream({ api }), maxOutputTokens: 8 };
    const { completions } = clientOf(site).chat;
    const asking = (content) => ({ model: 'default', temperature: 0, messages: [{ role: 'user', content }] });
    const question = asking('Tell a long story.');
    const streamed = completions.stream({ ...question, stream_options: { include_usage: true } });
    for (const reply of [await streamed.finalChatCompletion(), await completions.create(question)]) {
      expect(reply.choices[0].message.content).toMatch(/\w/);
      expect(reply.usage.completion_tokens).toBe(8);
    }
    await expect(completions.create(asking('lamp '.repeat(5000)))).rejects.toMatchObject({
      status: 400,
      code: 'context_length_exceeded',
    });
  });
}
