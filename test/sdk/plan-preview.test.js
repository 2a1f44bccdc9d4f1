import { expect, test } from 'vitest';
import { plan, start, tool } from './support.js';

test('the titles of a plan are in the state while it is still being written', async () => {
  const steps = ['Find it', 'Check it'].map((title, index) => ({
    id: `s${index}`,
    title,
    tool: 'look',
    args: { index },
  }));
  const { session } = await start([plan(...steps), 'Done'], { tools: [tool('look', 'read')] });
  const previews = [];
  session.subscribe(({ streaming, runs }) => {
    if (streaming?.plan && !runs[0].parts.length)
      previews.push(streaming.plan.steps.map(({ title }) => title));
  });
  await session.send('Go');
  expect(previews).toContainEqual(['Find it']);
  expect(previews.at(-1)).toEqual(['Find it', 'Check it']);
  expect(session.state.streaming).toBeUndefined();
});
