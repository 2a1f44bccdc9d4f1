import { type AgentOptions, callEndpoint, createAgent, type ModelRequest, memoryJournal } from 'agent-chat';

/** What an agent with these options sends first. It is asked of one that is stopped there, and stores nothing. */
function firstRequest(options: AgentOptions): Promise<ModelRequest> {
  return new Promise((resolve, reject) => {
    const model = {
      stream(request: ModelRequest): never {
        resolve(request);
        agent.close();
        throw new Error('Only the request was wanted.');
      },
    };
    const agent = createAgent({ ...options, name: 'read-ahead', journal: memoryJournal(), model });
    agent
      .newSession()
      .then((session) => session.send('Hello'))
      .then(reject, reject);
  });
}

/** Has the embedded model read the system prompt and the tools, which takes minutes on a CPU, before it is asked. */
export async function readAhead(endpoint: string, options: AgentOptions): Promise<void> {
  const { messages, tools } = await firstRequest(options);
  const body = {
    model: 'default',
    messages: messages.filter(({ role }) => role === 'system'),
    tools,
    stream: true,
  };
  const response = await callEndpoint({ endpoint }, 'chat/completions', body, {
    signal: new AbortController().signal,
  });
  await response.text();
}
