import { json } from 'node:stream/consumers';
import { connectA2a } from 'agent-chat/a2a';
import { describe, expect, onTestFinished, test } from 'vitest';
import { call, callsOf, pending, start } from '../../sdk/support.js';
import { cardFor, listen, officialServer } from './official-server.js';

const ids = { taskId: 't', contextId: 'c' };
const partsOf = (parts) => parts.map((part) => (typeof part === 'string' ? { text: part } : part));
const said = (...parts) => ({ messageId: JSON.stringify(parts), role: 'ROLE_AGENT', parts: partsOf(parts) });
const asked = { ...said('Review'), role: 'ROLE_USER' };
const statusOf = (state, parts) => ({
  state: `TASK_STATE_${state}`,
  message: parts.length ? said(...parts) : undefined,
});
const task = (state, fields, ...parts) => ({
  task: { id: 't', contextId: 'c', status: statusOf(state, parts), ...fields },
});
const status = (state, ...parts) => ({ statusUpdate: { ...ids, status: statusOf(state, parts) } });
const artifact = (artifactId, ...parts) => ({
  artifactUpdate: { ...ids, artifact: { artifactId, parts: partsOf(parts) } },
});

async function startWith({ url, close }) {
  onTestFinished(close);
  const { tool } = await connectA2a({ url, name: 'review', needsApproval: false, pollIntervalMs: 1 });
  return (await start([call('review', { task: 'Review' }), 'Done.'], { tools: [tool] })).session;
}

/** A scripted server. It streams `events`, and answers each lookup with the next of `stored`. */
async function replay(events, stored = [task('COMPLETED')]) {
  const server = await listen(async (request, response) => {
    if (request.method === 'GET') return response.end(JSON.stringify(cardFor('/rpc')));
    const { id, method, params } = await json(request);
    const reply = (result) => JSON.stringify({ jsonrpc: '2.0', id, result });
    if (method === 'GetTask') {
      const { task } = stored.length > 1 ? stored.shift() : stored[0];
      if (!task) return response.writeHead(500).end();
      return response.end(reply({ ...task, history: task.history?.slice(-(params.historyLength ?? 100)) }));
    }
    const sent = method === 'SubscribeToTask' ? [] : [task('SUBMITTED'), ...events];
    response.setHeader('content-type', 'text/event-stream');
    response.end(sent.map((event) => `data: ${reply(event)}\n\n`).join(''));
  });
  return startWith(server);
}

const done = status('COMPLETED');
const answer = { text: 'It is 42.' };
const file = { url: 'https://desk.example/a.pdf', filename: 'a.pdf', mediaType: 'application/pdf' };
const stored = { artifacts: [artifact('a', 'It is 42.').artifactUpdate.artifact] };

test.each([
  ['a status before a bare completion', [status('WORKING', 'It is 42.'), done], answer],
  ['a status, then a bare one', [status('WORKING', 'It is 42.'), status('WORKING'), done], answer],
  ['a status before a bare final task', [status('WORKING', 'It is 42.'), task('COMPLETED')], answer],
  ['a status before the stream breaks', [status('WORKING', 'It is 42.')], answer],
  ['a status, when the task cannot be looked up', [status('WORKING', 'It is 42.'), done], answer, [{}]],
  ['a message within the task', [{ message: { ...ids, ...said('It is 42.') } }, done], answer],
  ['several statuses', [status('WORKING', 'A: 1'), status('WORKING', 'B: 2'), done], { text: 'A: 1\nB: 2' }],
  [
    'a status for each token',
    [...['It is', ' 1', '0', '0'].map((text) => status('WORKING', text)), done],
    { text: 'It is 100' },
  ],
  [
    'a status before a closing word',
    [status('WORKING', 'It is 42.'), status('COMPLETED', 'Done')],
    { text: 'Done', messages: ['It is 42.'] },
  ],
  [
    'both a status and the closing message',
    [status('WORKING', 'It is 42.'), status('COMPLETED', 'It is 42.')],
    answer,
  ],
  [
    'the closing message, beside an artifact',
    [artifact('log', 'Log'), status('COMPLETED', 'It is 42.')],
    { text: 'Log', messages: ['It is 42.'] },
  ],
  [
    'a status, beside an artifact of data',
    [artifact('a', { data: { n: 42 } }), status('WORKING', 'It is 42.'), done],
    { ...answer, data: [{ n: 42 }] },
  ],
  [
    'data and a file in a status',
    [status('WORKING', { data: { n: 42 } }, file), done],
    { text: '', data: [{ n: 42 }], files: [{ name: 'a.pdf', mediaType: file.mediaType, url: file.url }] },
  ],
  [
    'a status after an artifact',
    [artifact('log', 'Log'), status('WORKING', 'It is 42.'), done],
    { text: 'Log', messages: ['It is 42.'] },
  ],
  ['an artifact, after progress', [status('WORKING', 'Reading'), artifact('a', 'It is 42.'), done], answer],
  ['an artifact that the final task lacks', [artifact('a', 'It is 42.'), task('COMPLETED')], answer],
  ['an artifact that an empty chunk ends', [artifact('a', 'It is 42.'), artifact('a', ''), done], answer],
  ['an artifact that is replaced', [artifact('a', 'It is 41.'), artifact('a', 'It is 42.'), done], answer],
  ['artifacts with no id', [artifact('', 'A'), artifact('', 'B'), done], { text: 'A\n\nB' }],
  ['an artifact that is stored and not streamed', [done], answer, [task('COMPLETED', stored)]],
  ['a stored artifact, while the stored status lags', [done], answer, [task('WORKING', stored)]],
  ['the stored closing message', [done], answer, [task('COMPLETED', {}, 'It is 42.')]],
  [
    'the history',
    [],
    { text: 'A: 1\nB: 2' },
    [task('COMPLETED', { history: [said('Old'), asked, said('A: 1'), said('B: 2')] })],
  ],
  [
    'a status that one lookup shows',
    [],
    answer,
    [task('WORKING', {}, 'It is 42.'), task('WORKING', {}, 'It is 42.'), task('COMPLETED')],
  ],
])('an answer is kept from %s', async (_, events, result, lookups) => {
  const session = await replay(events, lookups);
  await session.send('Go');
  expect(callsOf(session)[0].result).toEqual(result);
});

test('a task that fails gives what it had so far', async () => {
  const session = await replay([artifact('a', 'It is 4'), status('FAILED', 'Cut off')]);
  await session.send('Go');
  expect(callsOf(session)[0].error.message).toContain('"Cut off". Before that it gave: "It is 4"');
});

test.each([
  [
    'after the draft that it is about',
    [artifact('a', 'Dear Sir'), status('INPUT_REQUIRED', 'Send it?')],
    'Dear Sir\n\nSend it?',
  ],
  ['from the status before', [status('WORKING', 'Which region?'), status('INPUT_REQUIRED')], 'Which region?'],
])('a question is shown %s', async (_, events, question) => {
  const session = await replay(events);
  session.send('Go');
  expect(await pending(session, 'question')).toMatchObject({ question });
});

describe.each([true, false])("with the official SDK's server (streaming: %s)", (streaming) => {
  test('an answer in a status is the result, without the question before it', async () => {
    const work = ({ isAnswer, status }) => {
      status('WORKING', isAnswer ? 'It is 42.' : 'Reading');
      status(...(isAnswer ? ['COMPLETED'] : ['INPUT_REQUIRED', 'Which?']));
    };
    const session = await startWith(await officialServer(work, { streaming }));
    const run = session.send('Go');
    await session.respond((await pending(session, 'question')).id, 'East');
    await run;
    expect(callsOf(session)[0].result).toEqual(answer);
  });
});
