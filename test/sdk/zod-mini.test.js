import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { call, lastResult, start, tool } from './support.js';

// In a file of its own, because importing classic zod gives zod/mini its English messages too.
test('a zod/mini issue says what was expected, with no locale loaded', async () => {
  const inputSchema = z.object({ size: z.enum(['S', 'L']), count: z.number() });
  const { session, model } = await start([call('a', { size: 'M' }), 'Sorry.'], {
    tools: [tool('a', 'read', undefined, { inputSchema })],
  });
  await session.send('Go');
  expect(lastResult(model).error).toMatch(/size: .*S,L.*count: .*number/);
});
