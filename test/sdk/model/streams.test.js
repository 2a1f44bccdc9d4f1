import { afterEach, expect, test, vi } from 'vitest';
import { start, tool } from '../support.js';
import { answer, delta } from './endpoint.js';
import { streams } from './streams.js';

afterEach(() => vi.unstubAllGlobals());

const inputSchema = { type: 'object', properties: { x: {}, list: { type: 'array' } } };

/** Gives a function that plays one reply, in the given network chunks, to a new session. */
async function player() {
  const f = tool('f', 'write', undefined, { inputSchema });
  const options = { model: undefined, endpoint: 'http://stubbed.invalid', recovery: { modelRetries: 0 } };
  vi.stubGlobal('fetch', async () => new Response(null, { status: 404 }));
  const { agent } = await start([], { ...options, tools: [f], planning: 'never' });
  return async (chunks) => {
    const bodies = [];
    vi.stubGlobal('fetch', async (_, { body }) => {
      const isFirst = bodies.push(JSON.parse(body)) === 1;
      return new Response(isFirst ? ReadableStream.from(chunks) : answer('Next.'));
    });
    const session = await agent.newSession();
    const shown = [];
    session.subscribe(() => shown.push(session.state.streaming?.text ?? ''));
    const { text, reason } = await session.send('Go');
    const { messages } = bodies.at(-1);
    const reasoning = session.state.runs[0].parts.find(({ kind }) => kind === 'reasoning')?.text;
    await agent.deleteSession(session.state.id);
    const repaired = messages.at(-1).content.includes('was discarded');
    return {
      outcome: { text, reason, reasoning, repaired, calls: f.calls.splice(0) },
      sent: messages[2],
      shown,
    };
  };
}

test.each(Object.entries(streams))(
  '%s, whole or cut at every byte',
  async (_, [stream, { sent, ...wanted }]) => {
    const play = await player();
    const bytes = Buffer.from(stream);
    for (const chunks of [[bytes], Array.from(bytes, (byte) => Uint8Array.of(byte))]) {
      const played = await play(chunks);
      expect(played.outcome).toEqual({ repaired: false, calls: [], ...wanted });
      if (sent) expect(played.sent).toMatchObject(sent);
    }
  },
);

test('a stream cut in two at any byte reads the same', async () => {
  const play = await player();
  const bytes = Buffer.from(`: ping\r\n\r\n${delta({ content: '<think>嗯</think>你' })}${answer('好')}`);
  for (let cut = 1; cut < bytes.length; cut++) {
    const { outcome } = await play([bytes.subarray(0, cut), bytes.subarray(cut)]);
    expect(outcome).toMatchObject({ text: '你好', reasoning: '嗯' });
  }
});

test.each([
  ['<think>a</think>Hi', 'Hi'],
  ['Hi<tool_call>{"name":"f"}', 'Next.'],
  ['Hi<｜DSML｜tool_calls>', 'Next.'],
  ['Hi[TOOL_CALLS]f{}', 'Next.'],
])('no part of the markup in %s is shown as it streams', async (content, text) => {
  const play = await player();
  const events = [...[...content].map((letter) => delta({ content: letter })), delta({}, 'stop')];
  const { outcome, shown } = await play(events.map((each) => Buffer.from(each)));
  expect(outcome.text).toBe(text);
  expect(shown).toContain('Hi');
  expect(shown.filter((words) => /[<[]/.test(words))).toEqual([]);
});
