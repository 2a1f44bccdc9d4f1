import { expect, onTestFinished, test, vi } from 'vitest';
import { feed } from '../../../src/widget/session/session-feed.js';
import { pending, plan, start, tool } from '../../sdk/support.js';

test('a batch of calls is not drawn once for each, but a card and the end are drawn at once', async () => {
  const script = plan('for (let n = 0; n < 50; n++) await pay({ n });');
  const tools = [tool('pay', 'write', undefined, { needsApproval: true })];
  const { session } = await start([script, 'Done.'], { tools });
  const shown = [];
  feed(session, (state) => shown.push(state));
  const running = session.send('Go');
  const card = await pending(session);
  expect(shown.at(-1).pending).toEqual([card]);

  // The timer of the feed never fires, so only what is drawn at once is drawn at all.
  const { setTimeout: wait } = globalThis;
  const timers = vi.spyOn(globalThis, 'setTimeout');
  timers.mockImplementation((action, ms) => wait(ms === 50 ? () => {} : action, ms));
  onTestFinished(() => timers.mockRestore());
  shown.length = 0;
  await session.approve(card.id);
  await running;
  expect(tools[0].calls).toHaveLength(50);
  expect(shown.length).toBeLessThan(5);
  expect(shown.at(-1).runs[0].status).toBe('completed');
});
