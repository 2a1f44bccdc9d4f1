import { gaveUp, within } from '../../../sdk/base/waiting.js';
import { createAgent, defineTool, type Fault, type Model, type Tool } from '../../../sdk/index.js';
import { readResponse } from '../../../sdk/model/read-response.js';
import { redactor, secretsOf } from '../../upstream/redact.js';
import { type Finding, failed, note, ok, type Trial } from './trial.js';

const toolsAdvice =
  'Start vLLM with --enable-auto-tool-choice and the --tool-call-parser for this model, and llama-server with --jinja. Otherwise set `models` to one that can call tools.';

const toolName = 'getOrderStatus';
const trackingNumber = '73914';
const question = `Call ${toolName} for order A-17, and tell me its tracking number.`;

/** Every tokenizer needs a token for each word, and Ollama's default context of 4,096 cannot hold so many. */
const longPromptWords = 6000;
const passwords = ['walnut', 'lantern'];

/** Has the real agent make a tool call and read its result, and then tries a long prompt. */
export async function checkChat(trial: Trial): Promise<Finding[]> {
  const findings = await checkToolCall(trial);
  if (findings[0]?.outcome !== 'FAIL') findings.push(await checkContext(trial));
  const adapted = trial.warnings.filter(({ code }) => code === 'request_adapted');
  return [...findings, ...adapted.map(({ cause }) => note(trial.withOwnersOptions(cause)))];
}

export async function checkEmbeddings(trial: Trial): Promise<Finding[]> {
  const signal = AbortSignal.timeout(2 * trial.timeoutMs);
  const response = await trial.post('embeddings', { input: ['A desk lamp', 'A refund'] }, signal);
  const { data, error } = Object(await response.json().catch(() => {}));
  const [first, second] = [0, 1].map((index) => data?.[index]?.embedding);
  if (Number.isFinite(first?.[0]) && first.length === second?.length)
    return [ok(`It gave vectors of ${first.length} numbers.`)];
  const fault = error ?? { code: 'invalid_response', message: 'The reply had no vector for each text.' };
  return [failed(await explain(trial, fault))];
}

async function checkToolCall(trial: Trial): Promise<Finding[]> {
  let given: object | undefined;
  const tool = defineTool({
    name: toolName,
    description: 'Gives the status and the tracking number of an order.',
    effect: 'read',
    inputSchema: { type: 'object', properties: { order: { type: 'string' } }, additionalProperties: true },
    execute(args) {
      given = Object(args);
      return { status: 'shipped', trackingNumber };
    },
  });
  const start = performance.now();
  const { text, fault } = await runAgent(trial, question, [tool], 3 * trial.timeoutMs);
  const seconds = ((performance.now() - start) / 1000).toFixed(1);

  if (fault?.code === 'malformed_tool_call' || (!given && !fault)) {
    const what =
      fault || text.includes(toolName)
        ? 'The model wrote its call as text, and the server did not parse it.'
        : 'The model answered without calling the tool.';
    return [failed(trial.withOwnersOptions(`${what} ${toolsAdvice}`))];
  }
  if (fault) {
    const stage = given ? 'It called the tool, but the request with the result failed. ' : '';
    return [failed(stage + (await explain(trial, fault)))];
  }
  const caveats = [
    !JSON.stringify(given).includes('A-17') && 'The call left out the order that was asked for.',
    !text.includes(trackingNumber) && "The answer did not use the tool's result. The server may drop it.",
    !trial.records.some(({ inputTokens }) => inputTokens) &&
      'The provider reports no usage, so budgets are charged a token for each byte.',
  ];
  const passed = ok(`It streamed a tool call, and answered after its result, in ${seconds} s.`);
  return [passed, ...caveats.filter((caveat) => caveat !== false).map(note)];
}

/** Some servers drop the start or the middle of a prompt that does not fit, and answer as if all were well. */
async function checkContext(trial: Trial): Promise<Finding> {
  const half = 'Some plain text that only takes some room here today. '.repeat(longPromptWords / 20);
  const [first, second] = passwords;
  const prompt = `The first password is ${first}. ${half}The second password is ${second}. ${half}What are the two passwords?`;
  const { text, fault } = await runAgent(trial, prompt, [], trial.timeoutMs);
  const size = `A prompt of ${longPromptWords.toLocaleString('en')} words`;
  if (fault?.code === 'context_length_exceeded')
    return failed(`${size} does not fit. ${await explain(trial, fault)}`);
  if (fault) return note(`${size} got no answer, so the context is untested. ${await explain(trial, fault)}`);

  const read = trial.records.at(-1)?.inputTokens ?? 0;
  if (read >= longPromptWords || passwords.every((word) => text.toLowerCase().includes(word)))
    return ok(`${size} was read whole.`);
  // No context is this small, so a lower figure is not the prompt's.
  return read >= 1024
    ? failed(`${size} was cut to ${read.toLocaleString('en')} tokens, with no error. ${contextAdvice}`)
    : note(`${size} may have been cut: the model could not repeat parts of it. ${contextAdvice}`);
}

/** One run of the agent that pages use, with no retries. */
async function runAgent(
  trial: Trial,
  message: string,
  tools: Tool[],
  limitMs: number,
): Promise<{ text: string; fault?: Fault }> {
  const model: Model = {
    async *stream(request, signal) {
      const body = { ...request, stream: true, stream_options: { include_usage: true } };
      yield* readResponse(await trial.post('chat/completions', body, signal));
    },
  };
  const limits = { modelCalls: 4 };
  const agent = createAgent({
    model,
    tools,
    limits,
    planning: 'never',
    questions: false,
    recovery: { modelRetries: 0 },
  });
  const run = await within((await agent.session()).send(message), { timeoutMs: limitMs });
  agent.close();
  if (run === gaveUp) {
    const message = `It did not finish in ${limitMs / 1000} s.`;
    return { text: '', fault: { code: 'upstream_timeout', message } };
  }
  if (run.status === 'completed') return { text: run.text };
  const code = run.reason ?? 'internal_error';
  const stopped =
    code === 'limit_output_tokens'
      ? 'The reply was cut off at the output cap. Raise `maxOutputTokens`.'
      : `The model never came to an answer (${code}).`;
  return { text: '', fault: { code, message: run.error?.message ?? stopped } };
}

const listingMs = 3000;
const mostListed = 12;

const contextAdvice =
  'Give the server a context of 32,768 tokens or more: OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for llama-server, --max-model-len for vLLM.';

/** For faults whose cause, if they have one, leaves the remedy out. */
const adviceByCode: Record<string, string> = {
  upstream_quota_exceeded: 'Add credit to the account of `upstream.apiKey`.',
  upstream_rate_limited: 'Check again in a minute. If it stays, the plan of `upstream.apiKey` is too small.',
  upstream_timeout: 'If the model is loading or slow, check again with a higher `upstream.timeoutMs`.',
  context_length_exceeded: contextAdvice,
  body_too_large: 'Raise `maxBodyBytes`.',
};
/** A wrong address or name can look like any of these. */
const worthLookingUp = /^(upstream_(not_found|failed|rejected|interrupted)|invalid_response|empty_reply)$/;

/** Says why a request failed and what to change. Where the address or the name may be wrong, it asks the provider. */
async function explain(trial: Trial, { code, message }: Fault): Promise<string> {
  const record = trial.records.at(-1);
  const cause = record?.code === code ? record.cause : undefined;
  const said = (cause ?? message).replace(/(?<![.!?])$/, '.');
  const hasAnswered = trial.records.slice(0, -1).some(({ status }) => status === 200);
  const blamesName = code === 'upstream_not_found' || /\bmodel\b(?! provider)/i.test(said);
  const hasRemedy = cause && code !== 'upstream_quota_exceeded';
  let advice = hasRemedy ? '' : (adviceByCode[code] ?? '');
  if (worthLookingUp.test(code) && !hasAnswered) advice = await lookUp(trial, code, blamesName);
  return trial.withOwnersOptions(`${said} ${advice}`);
}

async function lookUp(trial: Trial, code: string, blamesName: boolean): Promise<string> {
  const [, base, route] =
    /^(.*)\/(chat\/completions|responses|embeddings)$/.exec(trial.sent?.url ?? '') ?? [];
  if (!base) return '';
  // The key goes only to the host that has already been sent it.
  const bases = [...new Set([base, `${base}/v1`, new URL('/v1', base).href])];
  const [names, ...elsewhere] = await Promise.all(bases.map((url) => modelsAt(url, trial)));
  if (!names) {
    const better = bases.slice(1).find((_, index) => elsewhere[index]);
    if (better) return `Set \`upstream.baseURL\` to ${better}, which lists models.`;
    return code === 'upstream_not_found' ? '' : `${base} lists no models, so check \`upstream.baseURL\` too.`;
  }

  const { name } = trial.target.model;
  if (names.some((listed) => [name, `${name}:latest`, `models/${name}`].includes(listed))) {
    const lacksRoute = code === 'upstream_not_found' && route === 'responses';
    return lacksRoute
      ? 'The model is listed, so the server may lack that API. Set `upstream.api` to chat.'
      : '';
  }
  // Some servers take any name.
  if (!blamesName) return '';
  if (!names.length) return 'The provider lists no models. Download or load one.';
  const parts = name.toLowerCase().split(/[^a-z\d]+/);
  const likeness = (listed: string) => parts.filter((part) => listed.toLowerCase().includes(part)).length;
  const nearest = names.toSorted((a, b) => likeness(b) - likeness(a)).slice(0, mostListed);
  const rest = names.length > mostListed ? `, and ${names.length - mostListed} more` : '';
  return `The provider lists these for \`models\`: ${nearest.join(', ')}${rest}.`;
}

async function modelsAt(base: string, trial: Trial): Promise<string[] | undefined> {
  const { apiKey = '', headers } = trial.target.upstream;
  const request = new Request(`${base}/models`, { headers: trial.sent?.headers, redirect: 'manual' });
  const listing = trial.fetch(request).then((response) => (response.ok ? response.json() : undefined));
  const body = await within(listing, { timeoutMs: listingMs }).catch(() => gaveUp);
  const models: unknown = Array.isArray(body) ? body : Object(body).data;
  const { reply: redact } = redactor(secretsOf(apiKey, headers));
  return Array.isArray(models) ? models.map((model) => redact(String(model?.id)).slice(0, 100)) : undefined;
}
