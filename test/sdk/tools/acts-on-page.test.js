import { ToolError } from 'agent-chat';
import { scriptedRun } from 'agent-chat/testing';
import { expect, test } from 'vitest';
import { call, never, pending, plan, revise, start, tool } from '../support.js';

/** A form of one field, whose button is described with the value that it will send. */
function form() {
  const page = { value: 'old' };
  const fields = { needsApproval: true, actsOnPage: true, repeatable: true };
  const fill = tool('fill', 'write', ({ value }) => void Object.assign(page, { value }), fields);
  const press = tool('press', 'write', () => null, {
    ...fields,
    describe(_, { before }) {
      if (page.isGone) throw new ToolError('There is no such button.');
      const to = before.findLast(({ tool }) => tool === 'fill')?.args.value ?? page.value;
      return { summary: 'Press Save', changes: [{ field: 'Name', to }], done: 'Pressed Save' };
    },
  });
  return { page, fill, press, tools: [fill, press] };
}

test('one card shows the form as the fills before it will leave it, and the receipt has the `done` words', async () => {
  const replies = [plan("await fill({ value: 'new' });", 'await press({});'), 'Done.'];
  const { asked, receipt } = await scriptedRun('Go', { tools: form().tools, replies, answers: ['approve'] });
  expect(asked[0].items[1].changes).toEqual([{ field: 'Name', to: 'new' }]);
  expect(receipt.changed[1]).toMatchObject({ summary: 'Pressed Save', actsOnPage: true });
});

test.each([
  ['a direct call', call('press')],
  ['a plan', plan('await press({});')],
])('%s fails with nothing done if the page changes under its card, across a reload too', async (_, reply) => {
  const { page, press, tools } = form();
  const { session, reopen } = await start([reply, 'It changed.'], { tools });
  session.send('Go').catch(() => {});
  await pending(session);
  page.value = 'other';
  const next = await reopen();
  await next.session.approve((await pending(next.session)).id);
  await expect.poll(() => next.session.state.runs[0].status).toBe('completed');
  expect(press.calls).toEqual([]);
  expect(next.session.state.runs[0].receipt.notChanged).toMatchObject([
    { summary: 'Press Save (Name: – → old)', error: { code: 'page_changed' } },
  ]);
});

test('it fails with no card if describe throws', async () => {
  const { page, tools } = form();
  page.isGone = true;
  const replies = [call('press', { ref: 'e1' }), { expect: 'There is no such button.', text: 'No.' }];
  const { asked, calls, receipt } = await scriptedRun('Go', {
    tools,
    replies,
    allowErrors: ['page_changed'],
  });
  expect([asked, calls]).toEqual([[], []]);
  expect(receipt.notChanged).toMatchObject([{ summary: 'Press' }]);
});

test('a revision asks and presses again, and is not answered as already done', async () => {
  const { press, tools } = form();
  const replies = [
    plan("if (!(await press({}))) throw new Error('Stop');"),
    revise('await press({});'),
    'Done.',
  ];
  const answers = ['approve', 'approve'];
  const { asked } = await scriptedRun('Go', { tools, replies, answers, allowErrors: ['script_error'] });
  expect(asked[1].cautions).toEqual([expect.stringContaining('already done for this request')]);
  expect(new Set(press.keys).size).toBe(2);
});

test('after an unknown outcome the same press asks, although a rule allows it', async () => {
  const press = tool('press', 'write', () => Promise.reject(new Error('Lost')), { actsOnPage: true });
  const replies = [call('press'), call('press'), 'Left.'];
  const options = { tools: [press], replies, answers: ['deny'], allowErrors: ['tool_threw'] };
  const { asked } = await scriptedRun('Go', options);
  expect(asked).toMatchObject([
    { kind: 'approval', cautions: [expect.stringContaining('may already have')] },
  ]);
  expect(press.calls).toHaveLength(1);
});

test('a loop may read after each press, and the model is not told that a press changed anything', async () => {
  const { press, tools } = form();
  const read = tool('read', 'read', () => press.calls.length);
  const replies = [
    plan(
      'const seen = [];',
      'for (const n of [1, 2]) { await press({}); seen.push(await read({})); }',
      'return seen;',
    ),
    { expect: /"result":\[1,2\].*\nDone on the page: "Pressed Save"/s, text: 'Done.' },
  ];
  const { requests } = await scriptedRun('Go', { tools: [...tools, read], replies, answers: 'approve' });
  expect(requests[1].messages.at(-1).content).not.toContain('Changed:');
});

test('an interrupted press is asked about as it was, and is not run again on a page that has changed', async () => {
  const { page, press, tools } = form();
  const { session, reopen } = await start([call('press'), 'It changed.'], {
    tools: [
      { ...press, needsApproval: false, execute: () => Object.assign(page, { value: 'sent' }) && never() },
    ],
  });
  session.send('Go').catch(() => {});
  await expect.poll(() => page.value).toBe('sent');
  const next = await reopen({ tools });
  const card = await pending(next.session, 'unknown-outcome');
  expect(card).toMatchObject({ summary: 'Press Save (Name: – → old)', actsOnPage: true });
  await next.session.respond(card.id, 'run-again');
  await expect.poll(() => next.session.state.runs[0].status).toBe('completed');
  expect(press.calls).toEqual([]);
});
