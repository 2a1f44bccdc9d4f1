import { LLMock } from '@copilotkit/aimock';
import { expect, test } from '../browser/support/fixtures.js';

for (const [api, path] of [
  ['chat', '/v1/chat/completions'],
  ['responses', '/v1/responses'],
]) {
  test(`the widget completes a tool call against aimock's ${api} API`, async ({ chat, site }) => {
    const mock = new LLMock({ port: 0, host: '127.0.0.1', chunkSize: 5 });
    mock.addFixture({
      match: { predicate: ({ messages }) => messages.at(-1)?.role === 'tool' },
      response: { content: 'I found **Ada**.' },
    });
    mock.onMessage('ada@example.com', {
      reasoning: 'I should look her up.',
      toolCalls: [{ name: 'findCustomer', arguments: '{"email":"ada@example.com"}' }],
    });
    await mock.start();
    try {
      site.proxyOptions = { upstream: { baseURL: `${mock.url}/v1`, api } };
      await chat.open();
      await chat.say('Who is ada@example.com?');
      await expect(chat.log.locator('strong')).toHaveText('Ada');
      await expect(chat.button('Stop')).toBeHidden();
      expect(site.backend.calls).toMatchObject([
        { tool: 'findCustomer', args: { email: 'ada@example.com' } },
      ]);
      const requests = mock.getRequests();
      expect(requests.map((request) => request.path)).toEqual([path, path]);
      const [asked, answered] = requests[1].body.messages.slice(-2);
      expect(answered.tool_call_id).toBe(asked.tool_calls[0].id);
    } finally {
      await mock.stop();
    }
  });
}
