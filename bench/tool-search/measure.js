import { createAgent } from '../../dist/sdk/index.js';
import { estimateTokens } from '../../dist/sdk/kernel/turn/prompt/shorten.js';
import { readResponse } from '../../dist/sdk/model/read-response.js';
import { scriptedModel } from '../../dist/sdk/testing/index.js';

const hour = 3_600_000;
const instructions = 'You help the signed-in user with GitHub.';

/** Ends a run. */
const closing = (request, signal) => scriptedModel(['Done.']).stream(request, signal);

/**
 * One agent with these tools, and a function that sends it a request in a new conversation. There, `reply(request,
 * signal)` stands for the model. Every approval is granted, and a question ends the run.
 */
function agentWith(tools) {
  const replies = new Map();
  const agent = createAgent({
    tools,
    instructions,
    model: {
      // Conversations are told apart by their requests. An `askModel` has none, and is not passed on.
      stream(request, signal) {
        const said = request.messages[1].content.split('\n')[0];
        return (replies.get(said) ?? closing)(request, signal);
      },
    },
    limits: { modelCalls: 6, runTimeoutMs: 6 * hour },
    recovery: { stallMs: hour, modelRetries: 0 },
  });
  async function send(text, reply) {
    replies.set(text, reply);
    const session = await agent.newSession();
    session.subscribe(({ pending: [item] }) => {
      if (item) (item.kind === 'approval' ? session.approve(item.id) : session.stop()).catch(() => {});
    });
    return session.send(text);
  }
  return { send, close: () => agent.close() };
}

/**
 * For each `{ text, needed, query }`: `turn`, the number of model replies before a needed tool was on offer, or
 * undefined if it never was. `ask` is the model. With none, a case's `query` is searched for, if it has one.
 */
export async function findNeeded(tools, cases, { ask, concurrency = 1, onResult } = {}) {
  const agent = agentWith(tools);
  const results = new Map();

  async function attempt({ text, needed, query }) {
    const result = { text, needed, turn: undefined, calls: [], tokens: 0, listed: 0, outage: undefined };
    let replies = 0;
    const { text: answer, error } = await agent.send(text, async function* (request, signal) {
      const names = request.tools.map((tool) => tool.function.name);
      if (!replies) Object.assign(result, { tokens: estimateTokens(request), listed: names.length });
      result.calls = request.messages.flatMap(({ tool_calls: calls = [] }) =>
        calls.map(({ function: call }) => `${call.name} ${call.arguments}`),
      );
      if (needed.some((name) => names.includes(name))) result.turn = replies;
      const searches = !ask && query && !replies;
      if (result.turn !== undefined || !(ask || searches)) return yield* closing(request, signal);
      replies++;
      if (searches)
        return yield* scriptedModel([{ calls: [{ name: 'find_tools', args: { query } }] }]).stream(
          request,
          signal,
        );
      const response = await ask(request).catch((cause) => {
        result.outage = cause.message;
        throw cause;
      });
      yield* readResponse(response, signal);
    });
    return { ...result, answer: error?.message ?? answer };
  }

  const queue = cases.values();
  const work = async () => {
    for (const one of queue) {
      results.set(one, await attempt(one));
      onResult?.(results.get(one));
    }
  };
  await Promise.all(Array.from({ length: concurrency }, work));
  agent.close();
  return cases.map((one) => results.get(one));
}

/** The estimated tokens of the first model request for each of `texts`. */
export async function promptSizes(tools, texts) {
  const results = await findNeeded(
    tools,
    texts.map((text) => ({ text, needed: [] })),
  );
  return results.map(({ tokens }) => tokens);
}

/**
 * The dearest prompt with 300 tools, as a multiple of the prompt with 15 of them. The 300 are spread over all the
 * tools, and each ratio is for another 15 neighbours among them.
 */
export async function costRatios(tools, texts) {
  const many = Array.from({ length: 300 }, (_, at) => tools[Math.floor((at * tools.length) / 300)]);
  const dearest = Math.max(...(await promptSizes(many, texts)));
  const ratios = [];
  for (let start = 0; start < many.length; start += 15)
    ratios.push(dearest / (await promptSizes(many.slice(start, start + 15), texts.slice(0, 1)))[0]);
  return ratios.sort((a, b) => a - b);
}
