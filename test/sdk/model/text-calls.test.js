import { scriptedModel } from 'agent-chat/testing';
import { describe, expect, test } from 'vitest';
import { object, text } from '../features/rules/harness.js';
import { call, plan, start, tool } from '../support.js';

const args = '{"id": "A-1"}';
const json = `{"name": "refund", "arguments": ${args}}`;
const script = "// Refund it\nconst done = await refund({ id: 'A-1' });\nreturn done;";
const fenced = (code, language = '') => `\`\`\`${language}\n${code}\n\`\`\``;

const spellings = {
  'a pythonic list': '[refund(id="A-1")]',
  'a pythonic list of two': "[\n  refund(id='A-1'),\n  refund(id='A-2')\n]",
  'a bare pythonic call': 'refund(id="A-1")',
  'a bare JavaScript call': "refund({ id: 'A-1' })",
  Hermes: `<tool_call>\n${json}\n</tool_call>`,
  'Hermes with another tag': `<tools>\n${json}\n</tools>`,
  'Llama JSON': `{"type": "function", "name": "refund", "parameters": ${args}}`,
  'Llama python_tag': '<|python_tag|>refund.call(id="A-1")',
  'Llama function tag': `<function=refund>${args}</function>`,
  'Llama 4': '<|python_start|>[refund(id="A-1")]<|python_end|>',
  Mistral: `[TOOL_CALLS] [${json}]`,
  'Mistral with ARGS': `[TOOL_CALLS]refund[ARGS]${args}`,
  'Mistral without its tokens': `refund${args}`,
  'Qwen XML': '<tool_call>\n<function=refund>\n<parameter=id>\nA-1\n</parameter>\n</function>\n</tool_call>',
  'Qwen-Agent': `✿FUNCTION✿: refund\n✿ARGS✿: ${args}`,
  'DeepSeek R1': `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>refund\n${fenced(args, 'json')}<｜tool▁call▁end｜>`,
  'DeepSeek with spaces': `<｜tool calls begin｜>refund<｜tool▁sep｜>${args}`,
  'DeepSeek DSML': '<｜DSML｜function_calls>\n<｜DSML｜invoke name="refund">',
  harmony: `<|channel|>commentary to=functions.refund <|constrain|>json<|message|>${args}<|call|>`,
  'harmony without its tokens': `to=functions.refund json${args}`,
  'Gemma tool_code': fenced('print(default_api.refund(id="A-1"))', 'tool_code'),
  FunctionGemma: '<start_function_call>call:refund{id:<escape>A-1<escape>}<end_function_call>',
  'Gemma 4': '<|tool_call>call:refund{id:<|"|>A-1<|"|>}<tool_call|>',
  'Gemma 4 without its tokens': 'call:refund{id:A-1}',
  GLM: '<tool_call>refund\n<arg_key>id</arg_key>\n<arg_value>A-1</arg_value>\n</tool_call>',
  'GLM 4': `refund\n${args}`,
  Kimi: `<|tool_calls_section_begin|><|tool_call_begin|>functions.refund:0<|tool_call_argument_begin|>${args}`,
  'Kimi without its tokens': `functions.refund:0${args}`,
  Phi: `functools[${json}]`,
  Granite: `<|tool_call|>[${json}]`,
  'Granite 20B': `<function_call> ${json}`,
  MiniMax: '<minimax:tool_call>\n<invoke name="refund">\n<parameter name="id">A-1</parameter>',
  'a bare invoke': '<invoke name="refund"><parameter name="id">A-1</parameter></invoke>',
  Command: `<|START_ACTION|>[{"tool_call_id": "0", "tool_name": "refund", "parameters": ${args}}]<|END_ACTION|>`,
  InternLM: `<|action_start|><|plugin|>${json}<|action_end|>`,
  Apertus: `<|tools_prefix|>[{"refund": ${args}}]<|tools_suffix|>`,
  'Apertus without its tokens': `[{"refund": ${args}}]`,
  LFM: '<|tool_call_start|>[refund(id="A-1")]<|tool_call_end|>',
  Nemotron: `<TOOLCALL>[${json}]</TOOLCALL>`,
  OLMo: '<function_calls>refund(id="A-1")</function_calls>',
  Functionary: `>>>refund\n${args}`,
  'the tool as a tag': '<refund>\n<id>A-1</id>\n</refund>',
  ReAct: `Thought: The order qualifies.\nAction: refund\nAction Input: ${args}`,
  'ReAct JSON': `Action:\n${fenced(`{"action": "refund", "action_input": ${args}}`)}`,
  'bare JSON': json,
  'JSON with the name last': `{\n  "arguments": ${args},\n  "name": "refund"\n}`,
  'JSON as Python prints it': "{'name': 'refund', 'arguments': {'id': 'A-1'}}",
  'JSON that is cut short': '{"name": "refund", "arguments": {"id": "A',
  'the wire format': `{"tool_calls": [{"type": "function", "function": {"name": "refund", "arguments": "{}"}}]}`,
  'fenced JSON': fenced(json, 'json'),
  "a plan's arguments": JSON.stringify({ goal: 'Refund it', script }),
  "a plan's arguments in a fence": fenced(
    JSON.stringify({ goal: 'Add up', script: 'return 1 + 1;' }, null, 2),
    'json',
  ),
  'a call of create_plan': `create_plan(${JSON.stringify({ script })})`,
  'a bare script': script,
  'a fenced script': fenced(script, 'javascript'),
};

async function ask(replies, { chunkSize = 1, says = 'Refund A-1' } = {}) {
  const refund = tool('refund', 'write', undefined, { inputSchema: object({ id: text }) });
  const model = scriptedModel(replies, { chunkSize });
  const { session } = await start([], { model, tools: [refund, tool('orders', 'read')] });
  const shown = new Set();
  session.subscribe(({ streaming }) => shown.add(streaming?.text.trim() ?? ''));
  const run = await session.send(says);
  return { run, refund, shown: [...shown], lastAsked: model.requests.at(-1).messages.at(-1).content };
}

test.each(Object.entries(spellings))('%s gets a repair turn, and is never shown', async (_, spelling) => {
  for (const [words, chunkSize] of [
    ['', 1],
    ["I'll do that now.\n", 1],
    ['Einen Moment. ', 7],
    ['Sure.\n\n', 1000],
  ]) {
    // A script, a thought and a name alone need a line of their own.
    const before = /^(\/\/|Thought|Action|>>>)/.test(spelling) ? words.replace(/ $/, '\n') : words;
    const { run, refund, shown, lastAsked } = await ask([before + spelling, 'No.'], { chunkSize });
    expect([before, run.text, refund.calls]).toEqual([before, 'No.', []]);
    expect(lastAsked).toContain('was discarded');
    expect(shown.filter((text) => !words.startsWith(text) && !['N', 'No', 'No.'].includes(text))).toEqual([]);
  }
});

test.each([
  ['words that guess its result follow it', `${spellings['a pythonic list']}\nThe order is refunded.`],
  ['a fence has words on both sides', `Let me do that.\n${fenced(json, 'json')}\nOne moment.`],
  ['it ends a sentence that announces it', 'I will call the tool: refund(id="A-1").'],
  ['its keys have no quotes', '{name: "refund", arguments: {id: "A-1"}}'],
  ['its name is in a tag', '<function>refund</function>{"id": "A-1"}'],
  ['it is a span of code', '`refund(id="A-1")`'],
  ['its tool does not exist', '[cancel_order(id="A-1")]'],
  ['the words are Chinese', `我来处理：${json}`],
])('a call is repaired when %s', async (_, reply) => {
  expect((await ask([reply, 'No.'])).run.text).toBe('No.');
});

describe('after a plan has failed', () => {
  const failing = plan("await refund({ order: 'A-1' });");

  test.each([
    `The plan failed. Here is a corrected plan:\n${fenced(script, 'plan')}\nThis should work.`,
    `It looks like this needs an id, so let me try again.\n${fenced(script, 'js')}`,
    `Der Plan ist fehlgeschlagen.\n${fenced(script, 'js')}\nDas sollte klappen.`,
    `Sorry. ${JSON.stringify({ script })}`,
  ])('a new one in the answer is repaired, case %#', async (reply) => {
    const { run, refund } = await ask([failing, reply, plan(script), 'Refunded.']);
    expect([run.text, refund.calls]).toEqual(['Refunded.', [{ id: 'A-1' }]]);
  });

  test('the answer may quote it', async () => {
    const reply = `This was refused:\n${fenced(failing.plan.script, 'js')}`;
    expect((await ask([failing, reply])).run.text).toBe(reply);
  });
});

test.each([
  ['an example', `For example:\n${fenced(json, 'json')}`],
  ['an example in prose', `A request looks like this: ${json}`],
  ['advice', `From your own code, you can call:\n${fenced(script, 'js')}`],
  [
    'code with an explanation after it',
    `The handler is:\n${fenced(script, 'js')}\nIt pays back the whole order.`,
  ],
  ['a span of code', 'The tool `refund(id="A-1")` pays it back.'],
  ['a mention in a sentence', 'With refund(id="A-1") the order is paid back.'],
  ['code that was asked for', fenced(script, 'js'), 'Write the code that refunds A-1'],
  ['JSON that was asked for', fenced(json, 'json'), 'Show me the JSON for a refund, and nothing else'],
  ['a method of the same name', `Try this:\n${fenced('stripe.refund({ id });\nitems = orders();', 'js')}`],
  ['a record of an action', `The event was:\n${fenced('{"action": "refund", "by": "Bo"}', 'json')}`],
  ['other code', fenced('const total = await sum({ a: 1 });', 'js')],
  ['data that has a tool as a key', fenced('{"orders": {"count": 2}, "script": "Hamlet"}', 'json')],
  ['data that has a tool as a value', '[{"type": "refund", "id": "A-1"}]'],
  [
    'names of tools as words',
    'Your orders(s) and refund (if any):\n[Tools](/tools), [refund](/refund), <b>orders</b>',
  ],
  ['a heading of a report', 'Action: refund the customer by Friday.'],
])('an answer with %s stands', async (_, reply, ...[says]) => {
  expect((await ask([reply], { says })).run.text).toBe(reply);
});

test('an answer may list the calls that were made', async () => {
  const reply = 'I called:\n- refund(id="A-1")';
  expect((await ask([call('refund', { id: 'A-1' }), reply])).run.text).toBe(reply);
});

test('prose and long code are shown as they stream', async () => {
  const code = Array.from({ length: 40 }, (_, at) => `const value${at} = ${at * 7};`).join('\n');
  const { shown } = await ask([`Your refund is due. See [the policy](/policy).\n${fenced(code, 'js')}`]);
  expect(shown).toEqual(expect.arrayContaining(['Your refund is', 'Your refund is due. See [the policy](']));
  expect(shown.some((text) => text.includes('value9') && !text.includes('value30'))).toBe(true);
});
