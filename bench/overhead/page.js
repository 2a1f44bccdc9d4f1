import { createAgent, indexedDbJournal, memoryJournal } from '/agent-chat/agent-chat.js';
import { concurrency, listLength, shapes, toolMs } from './shapes.js';

let strictCommits = 0;
const { transaction } = IDBDatabase.prototype;
IDBDatabase.prototype.transaction = function (...args) {
  const opened = transaction.apply(this, args);
  if (opened.durability === 'strict') strictCommits++;
  return opened;
};

const journals = { disk: indexedDbJournal(), memory: memoryJournal() };
const chunk = (delta, finish_reason) => ({ choices: [{ index: 0, delta, finish_reason }] });

/**
 * Times a plan from the model's last word of it to the request for its review. That takes in recording and
 * checking the plan, all its steps, and writing the next prompt.
 */
export async function timePlan(shape, journal) {
  let calls = 0;
  const tool = (
    name,
    effect,
    resultOf = () => ({ id: `record ${calls}`, notes: 'Some words. '.repeat(50) }),
  ) => ({
    name,
    description: `The ${name} tool.`,
    inputSchema: {
      type: 'object',
      properties: { number: { type: 'integer' }, from: {} },
      required: ['number'],
    },
    effect,
    needsApproval: false,
    async execute() {
      await new Promise((resolve) => setTimeout(resolve, toolMs));
      calls++;
      return resultOf();
    },
  });
  const list = () => Array.from({ length: listLength }, (_, index) => `item ${index}`);

  const marks = [];
  const mark = () => marks.push({ ms: performance.now(), strictCommits });
  const plan = {
    name: 'create_plan',
    arguments: JSON.stringify({ goal: shape, script: shapes[shape].script }),
  };
  const model = {
    async *stream() {
      if (!marks.length) {
        yield chunk(
          { tool_calls: [{ index: 0, id: 'plan', type: 'function', function: plan }] },
          'tool_calls',
        );
        mark();
      } else {
        mark();
        yield chunk({ content: 'Done.' }, 'stop');
      }
    },
  };

  const tools = [tool('read', 'read'), tool('write', 'write'), tool('list', 'read', list)];
  const agent = createAgent({ model, tools, journal: journals[journal], limits: { concurrency } });
  const session = await agent.newSession();
  const { status } = await session.send('Go');
  agent.close();
  if (status !== 'completed' || calls !== shapes[shape].calls)
    throw new Error(`${shape} ended as ${status} after ${calls} calls.`);
  const [start, end] = marks;
  return { ms: end.ms - start.ms, commits: end.strictCommits - start.strictCommits };
}
