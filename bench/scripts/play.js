import { createAgent } from '../../dist/sdk/index.js';
import { scriptedModel } from '../../dist/sdk/testing/index.js';

/**
 * Runs one reply and then an answer, on a journal in memory, granting every approval. Gives the process's CPU time,
 * which counts the compiler's and the collector's threads too, and what the model was told of its last call.
 */
export async function play(reply, tools, options) {
  const model = scriptedModel([reply, 'Done.'], { chunkSize: 1000 });
  const agent = createAgent({ model, tools, ...options });
  const session = await agent.newSession();
  const cards = new Set();
  session.subscribe(({ pending: [item] }) => {
    if (!item || cards.has(item.id)) return;
    cards.add(item.id);
    session.approve(item.id);
  });
  const [cpuBefore, startedAt] = [process.cpuUsage(), performance.now()];
  const { status, error } = await session.send('Go');
  const [{ user, system }, wallMs] = [process.cpuUsage(cpuBefore), performance.now() - startedAt];
  agent.close();
  if (status !== 'completed') throw new Error(`The run ended as ${status}: ${error?.message}`);
  const [report] = model.requests[1].messages.at(-1).content.split('\n\n<status>');
  return { cpuMs: (user + system) / 1000, wallMs, cards: cards.size, report };
}
