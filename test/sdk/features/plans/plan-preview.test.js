import { expect, test } from 'vitest';
import { plan, start, tool } from '../../support.js';

test('the titles of a plan are in the state while it is still being written', async () => {
  const lines = ['// Find it', 'await look({ index: 0 });', '// Check it', 'await look({ index: 1 });'];
  const { session } = await start([plan(...lines), 'Done'], { tools: [tool('look', 'read')] });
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
