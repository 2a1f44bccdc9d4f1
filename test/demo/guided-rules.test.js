import { expect, test } from 'vitest';
import { readConversation } from '../../demo/server/embedded/chat/conversation.ts';
import { withGuidedRules } from '../../demo/server/embedded/chat/guided-rules.ts';
import { start, tool } from '../sdk/support.js';

test('a guided model reads the owner’s instructions, and none of the SDK’s own paragraphs', async () => {
  const instructions = 'You help at a shop.';
  const { session, model } = await start(['Hello.'], {
    planning: 'always',
    instructions,
    tools: [tool('find', 'read')],
  });
  await session.send('Hi');
  const asSent = readConversation(model.requests[0]);
  const { system, tools } = withGuidedRules(asSent);
  expect(asSent.system.split('\n\n').filter((paragraph) => system.includes(paragraph))).toEqual([
    instructions,
  ]);
  expect(tools.map(({ name }) => name)).toEqual(['find', 'create_plan', 'revise_plan', 'ask_user']);
});
