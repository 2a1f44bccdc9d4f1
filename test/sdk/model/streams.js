import { answer, delta, done, entries, event, named } from './endpoint.js';

const stop = delta({}, 'stop');
const pieces = (...list) => list.map((content) => delta({ content })).join('') + stop;
const signature = { google: { thought_signature: 'S' } };
const thought = { text: 'b', reasoning: 'a' };
const ran = (...calls) => ({ calls, text: 'Next.' });
const repaired = { text: 'Next.', repaired: true };
const literal = (text) => [answer(text), { text }];
const failed = (reason, text = '') => ({ reason, text });

/**
 * Hand-written streams, and what comes of each: the answer, the reasoning, the arguments that the tool `f`
 * ran with, a failure's reason, or a repair turn. `sent` is part of the reply as it is sent back.
 * Any later request is answered with "Next.".
 */
export const streams = {
  'a call with no index is one call': [
    entries(named('a', undefined, '{"x":'), named('', undefined, '1}', '')) + stop,
    ran({ x: 1 }),
  ],
  'a first call at index 1 leaves no hole': [
    delta({ content: 'So' }) + entries(named('a', 1, '{}')) + stop,
    ran({}),
  ],
  'calls that share an index stay apart': [
    entries(named('a', 0, '{"x":1}'), named('b', 0, '{"x":2}')) + stop,
    ran({ x: 1 }, { x: 2 }),
  ],
  'a call whose id changes keeps the first': [
    entries(named('a', 0, ''), named('b', 0, '{}', '')) + stop,
    { ...ran({}), sent: { tool_calls: [{ id: 'a' }] } },
  ],
  'a call sent twice runs once': [entries(named('a', 0, '{}'), named('a', 1, '{}')) + stop, ran({})],
  'calls with blank ids both run': [
    entries(named('', 0, '{"x":1}'), named('', 0, '{"x":2}')) + stop,
    ran({ x: 1 }, { x: 2 }),
  ],
  'arguments given as an object go back as text': [
    entries(named('a', 0, { x: 1 })) + stop,
    { ...ran({ x: 1 }), sent: { tool_calls: [{ function: { arguments: '{"x":1}' } }] } },
  ],
  'blank arguments are none': [entries(named('a', 0, '')) + stop, ran({})],
  'a list given as a string is read': [
    entries(named('a', 0, { list: '["甲"]' })) + stop,
    ran({ list: ['甲'] }),
  ],
  'an entry that is no call is ignored': [
    entries(named('a', 0, '{}'), named('', 1, '', '')) + stop,
    { ...ran({}), sent: { tool_calls: [{ id: 'a' }] } },
  ],
  'a blank finish reason is no ending': [delta({ content: 'a' }, ''), failed('stream_interrupted', 'a')],
  'comments, CRLF and Chinese are read': [
    `: ping\r\n\r\n${answer('你好').replaceAll('data: ', 'data:').replaceAll('\n', '\r\n')}`,
    { text: '你好' },
  ],
  'a comment turned into data is skipped': [`data: : ping\n\n${answer('b')}`, { text: 'b' }],
  'an error in the stream runs no call': [
    entries(named('a', 0, '{}')) + event({ choices: [], error: { code: 502, message: 'busy' } }) + done,
    failed('model_error'),
  ],
  'an error event fails the reply': ['event: error\ndata: busy\n\n', failed('model_error')],
  'an error as the finish reason fails the reply': [delta({ content: 'a' }, 'error'), failed('model_error')],
  'a filtered reply fails, and runs no call': [
    entries(named('a', 0, '{}')) + delta({ content: 'a' }, 'content_filter'),
    failed('content_filter', 'a'),
  ],
  'a finish reason needs no [DONE]': [delta({ content: 'b' }, 'stop'), { text: 'b' }],
  '[DONE] alone ends an answer': [delta({ content: 'b' }) + done, { text: 'b' }],
  '[DONE] alone runs only calls that parse': [
    entries(named('a', 0, '{"x":1}'), named('b', 1, '')) + done,
    ran({ x: 1 }),
  ],
  'cut arguments are not run, and go back empty': [
    entries(named('a', 0, '{"x":"he')) + delta({}, 'length'),
    { ...ran(), sent: { tool_calls: [{ function: { arguments: '{}' } }] } },
  ],
  'reasoning_content is reasoning': [
    delta({ reasoning_content: 'a', reasoning: 'a' }) + pieces('b'),
    thought,
  ],
  'a thinking part is reasoning': [
    pieces([{ type: 'thinking', thinking: [{ type: 'text', text: 'a' }] }], 'b'),
    thought,
  ],
  'split tags enclose reasoning': [pieces('<thi', 'nk>a</th', 'ink>b'), thought],
  'a lone closer ends reasoning': [pieces('a</think>\n\nb'), thought],
  'a closer left over from a reasoning field is dropped': [
    delta({ reasoning: 'a' }) + pieces('</think>b'),
    thought,
  ],
  '<thought> is reasoning': [pieces('<thought>a</thought>b'), thought],
  '[THINK] is reasoning': [pieces('[THINK]a[/THINK]b'), thought],
  '◁think▷ is reasoning': [pieces('◁think▷a◁/think▷b'), thought],
  'reasoning may quote its closer': [
    pieces('<think>`</think>`</think>b'),
    { text: 'b', reasoning: '`</think>`' },
  ],
  'reasoning may leave code open': [pieces('<think>\n```\na</think>b'), { text: 'b', reasoning: '```\na' }],
  'tags in a code span are text': literal('Use `</think>` or `<tool_call>{}`.'),
  'tags in a code block are text': literal('So:\n```\n</think>\n<tool_call>{}\n```'),
  'tags that prose mentions are text': literal('Both <think> and </think>, and <tool_call> too.'),
  'tags in JSON data are text': literal('{"a":"</think><tool_call>{"}'),
  'JSON that names no tool is text': literal('{"name":"Ada","arguments":{}}'),
  'a quoted JSON call is text': literal('For example:\n```json\n{"name":"f","arguments":{}}\n```'),
  'half a tag at the end is text': literal('a <thi'),
  'a DSML call is repaired': [pieces('<｜DSML｜tool_calls><｜DSML｜invoke name="f">'), repaired],
  'a DSML call with other bars is repaired': [pieces('So < || DSML || invoke name="f">'), repaired],
  'a <tool_call> is repaired': [pieces('<tool_', 'call>\n{"name":"f"}</tool_call>'), repaired],
  'a [TOOL_CALLS] call is repaired': [pieces('[TOOL_CALLS]f[ARGS]{}'), repaired],
  'a <function=…> call is repaired': [pieces('<function=f>{}</function>'), repaired],
  'a bare JSON call is repaired': [pieces('{"arguments":{},"name":"f"}'), repaired],
  'a JSON call after words is repaired': [pieces('Sure. {"name": "f", "parameters": {}}'), repaired],
  'a JSON call alone in a code block is repaired': [
    pieces('```json\n{"name":"f","arguments":{}}\n```'),
    repaired,
  ],
  'a call that the provider could not read is repaired': [
    event({ error: { code: 'tool_use_failed', failed_generation: 'x' } }),
    repaired,
  ],
  'markup beside a real call is dropped': [
    delta({ content: 'So<tool_call>{}' }) + entries(named('a', 0, '{}')) + stop,
    { ...ran({}), sent: { content: 'So' } },
  ],
  'a signature in a delta of its own goes back': [
    entries(named('a', 0, '{}'), { index: 1, extra_content: signature }) + stop,
    { ...ran({}), sent: { tool_calls: [{ extra_content: signature }] } },
  ],
};
