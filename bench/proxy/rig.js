import { fork } from 'node:child_process';
import { once } from 'node:events';
import { Agent, request } from 'node:http';
import { createInterface } from 'node:readline';

const beside = (path) => new URL(path, import.meta.url);

/** A conversation of about 16 kB, as an agent sends some turns in. */
const conversation = Array.from({ length: 16 }, (_, turn) => ({
  role: turn % 2 ? 'assistant' : 'user',
  content: 'Where is my order of a desk lamp? '.repeat(30),
}));

async function ask(child, message) {
  child.send(message);
  return (await once(child, 'message'))[0];
}

/** Runs `measure` against a fresh mock provider and a fresh command, with limits, logs and metrics all on. */
export async function withRig(measure) {
  const provider = fork(beside('provider.js'));
  const direct = `http://127.0.0.1:${(await once(provider, 'message'))[0]}`;
  const flags = `--base-url ${direct} --model mock --origin https://shop.example --auth anonymous --port 0
    --metrics-port 0 --user-requests-per-minute 100000 --user-concurrent-streams 2000
    --user-tokens-per-day 1000000000 --total-tokens-per-day 1000000000`;
  const proxy = fork(beside('../../dist/proxy/bin.js'), flags.split(/\s+/), {
    env: { OPENAI_API_KEY: 'key-for-the-mock-provider' },
    execArgv: ['--import', beside('report-memory.js').href],
    stdio: ['ignore', 'pipe', 'inherit', 'ipc'],
  });
  const agent = new Agent({ keepAlive: true });
  try {
    const { url, metricsUrl } = JSON.parse((await once(createInterface({ input: proxy.stdout }), 'line'))[0]);
    return await measure({
      direct,
      proxied: url,
      memory: () => ask(proxy, 'memory'),
      provider: (message) => ask(provider, message),
      openStreams: async () =>
        Number(/^agent_chat_open_streams (\d+)/m.exec(await (await fetch(metricsUrl)).text())[1]),
      /** Asks for the stream that `plan` describes, and gives the response. */
      async open(base, plan) {
        const messages = [...conversation, { role: 'user', content: JSON.stringify(plan) }];
        const body = { model: 'default', stream: true, stream_options: { include_usage: true }, messages };
        const sent = request(`${base}/chat/completions`, { method: 'POST', agent }).end(JSON.stringify(body));
        return (await once(sent, 'response'))[0];
      },
    });
  } finally {
    agent.destroy();
    proxy.kill('SIGKILL');
    provider.kill('SIGKILL');
  }
}
