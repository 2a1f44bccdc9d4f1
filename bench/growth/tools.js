// Many tools on one agent. The model is scripted and the tools take no time, so all of the cost is the engine's.
import * as z from 'zod/mini';
import { createAgent, defineWorkflow } from '../../dist/sdk/index.js';
import { scriptedModel } from '../../dist/sdk/testing/index.js';
import { play } from '../scripts/play.js';

const plain = (index) => ({
  name: `getThing${index}`,
  description: `Get thing ${index} of kind ${index % 50}.`,
  effect: 'read',
  inputSchema: { type: 'object', properties: { number: { type: 'integer' } } },
  execute: () => index,
});

const toolsOf = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function registering(make) {
  const prepare = (count) => {
    const tools = toolsOf(count, make);
    return async () => {
      const agent = createAgent({ model: scriptedModel(['Done.']) });
      const session = await agent.newSession();
      const removals = tools.map((tool) => agent.registerTool(tool));
      await session.send('Go');
      const { length } = agent.tools();
      for (const remove of removals) remove();
      if (length !== count || agent.tools().length) throw new Error(`${length} of ${count} were registered.`);
      agent.close();
    };
  };
  return { size: 200, prepare };
}

export const toolRows = {
  'Tools registered and removed one by one': registering(plain),
  'Tools with zod/mini schemas, likewise': registering((index) => ({
    ...plain(index),
    inputSchema: z.object({ number: z.int() }),
  })),
  'Tools that are workflows, likewise': registering((index) =>
    defineWorkflow({
      name: `flow${index}`,
      description: 'A flow.',
      steps: [{ name: 'one', execute: () => index }],
    }),
  ),
  'Tools beside a script of 100 calls': {
    size: 200,
    prepare(count) {
      const tools = toolsOf(count, plain);
      const script =
        'let sum = 0;\nfor (let number = 0; number < 100; number++) sum += await getThing7({ number });\nreturn sum;';
      return async () => {
        const { report } = await play({ plan: { script } }, tools);
        if (JSON.parse(report).result !== 700) throw new Error(report);
      };
    },
  },
};
