import { defineWorkflow, ToolError } from 'agent-chat';
import { scriptedModel, scriptedRun, testTool } from 'agent-chat/testing';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { call, plan, tool } from '../support.js';

const refund = (more = {}, execute = ({ id }) => ({ id, iban: 'DE02' })) =>
  tool('refund', 'write', execute, {
    needsApproval: undefined,
    inputSchema: z.object({ id: z.string(), notify: z.boolean().default(true) }),
    describe: ({ id }) => `Refund ${id}`,
    ...more,
  });

describe('testTool', () => {
  test('gives the card, the result and what a model would read', async () => {
    const subject = refund({ toModel: ({ id }) => ({ id }) });
    expect(await testTool(subject, { id: 'A-1' })).toMatchObject({
      status: 'succeeded',
      card: { summary: 'Refund A-1', args: { id: 'A-1', notify: true } },
      result: { id: 'A-1', iban: 'DE02' },
    });
    expect((await testTool(subject, { id: 'A-1' })).forModel).toEqual({ id: 'A-1' });
    expect(new Set(subject.keys).size).toBe(2);
  });

  test('checks arguments, results and rules as a run does', async () => {
    const subject = refund();
    expect(await testTool(subject, { id: ['A-1'] })).toMatchObject({ error: { code: 'invalid_arguments' } });
    const rules = [{ tool: 'refund', action: 'deny' }];
    expect(await testTool(subject, { id: 'A' }, { rules })).toMatchObject({ error: { code: 'rule_denied' } });
    expect(await testTool(subject, { id: 'A' }, { answers: 'deny' })).toMatchObject({ status: 'denied' });
    expect(subject.calls).toEqual([]);
    const count = tool('count', 'read', () => 'many', { outputSchema: z.number() });
    expect(await testTool(count)).toMatchObject({ status: 'failed', error: { code: 'invalid_result' } });
  });

  test.each([
    [422, 'failed'],
    [500, 'unknown'],
  ])('reads a response of %i as %s', async (status, expected) => {
    const subject = refund({}, () => new Response('No', { status }));
    expect(await testTool(subject, { id: 'A' })).toMatchObject({ status: expected });
  });

  test('rejects for an invalid tool', () =>
    expect(testTool({ name: 'x', execute() {} })).rejects.toThrow('it needs a description'));

  test('follows navigation, questions and outside approvals', async () => {
    const open = tool('open', 'read', (_, { navigate }) => navigate('/orders'));
    expect(await testTool(open)).toMatchObject({ status: 'succeeded', opened: ['/orders'] });
    const asks = tool('asks', 'read', (_, { ask, answers }) => answers[0] ?? ask('Which?'));
    expect(await testTool(asks, {}, { answers: ['Blue'] })).toMatchObject({ result: 'Blue' });
    await expect(testTool(asks)).rejects.toThrow('question: Which?');
    expect(await testTool(refund({ needsApproval: 'outside' }), { id: 'A' })).toMatchObject({
      status: 'succeeded',
      card: { summary: 'Refund A' },
    });
  });

  test('says so when a workflow needs a model', async () => {
    const steps = [{ name: 'draft', prompt: () => 'Write a note.' }];
    const workflow = defineWorkflow({ name: 'note', description: 'Write.', steps });
    expect((await testTool(workflow)).error.message).toContain('give testTool a scriptedModel');
    expect(await testTool(workflow, {}, { model: scriptedModel(['Hello']) })).toMatchObject({
      result: 'Hello',
    });
  });
});

describe('scriptedRun', () => {
  const both = plan("for (const id of ['A', 'B']) await refund({ id });");
  const run = (replies, options) =>
    scriptedRun('Go', { tools: [refund()], replies: [...replies, 'Done.'], answers: 'approve', ...options });

  test('answers approvals, and tells what was asked and called', async () => {
    expect(await run([both])).toMatchObject({
      status: 'completed',
      text: 'Done.',
      asked: [{ kind: 'approval', items: [{ summary: 'Refund A' }, { summary: 'Refund B' }] }],
      calls: [{ args: { id: 'A' } }, { args: { id: 'B' } }],
    });
  });

  test('takes a refusal and an untick for no fault', async () => {
    expect((await run([both], { answers: ['deny'] })).calls).toEqual([]);
    const answers = ({ items }) => ({ choice: 'approve', remove: [items[0].callId] });
    expect((await run([both], { answers })).calls).toMatchObject([{ args: { id: 'B' } }]);
  });

  test.each([
    ['a misspelt call', [call('refnd', { id: 'A' })], {}, /refnd/],
    ['a misspelt tool in a plan', [plan("await refnd({ id: 'A' });")], {}, /refnd/],
    ['a misspelt argument', [call('refund', { ident: 'A' })], {}, /ident/],
    ['a script that throws', [plan("throw new Error('Oops');")], {}, /Oops/],
    ['a card with no answer', [both], { answers: undefined }, /waits for the visitor \(approval/],
    ['an answer that does not fit', [both], { answers: 'aprove' }, /one of: approve, deny/],
    ['an answer left over', [both], { answers: ['approve', 'approve'] }, /asked 1 time/],
    ['a reply left over', ['Early.'], {}, /1 unused turn/],
    ['a request that is not expected', [{ expect: 'Stop', text: 'No.' }], {}, /does not match Stop/],
    ['a limit', [both], { limits: { modelCalls: 1 } }, /limited/],
  ])('rejects on %s', (_, replies, options, message) =>
    expect(run(replies, options)).rejects.toThrow(message),
  );

  test('rejects with what a tool threw, even if the script catches it', async () => {
    const cause = new TypeError('rows is not iterable');
    const tools = [tool('list', 'read', () => Promise.reject(cause))];
    await expect(run([plan('try { await list({}); } catch { return 0; }')], { tools })).rejects.toMatchObject(
      {
        message: expect.stringContaining('list failed: rows is not iterable'),
        cause,
      },
    );
  });

  test('lets through the errors that the test expects, and those that a retry mends', async () => {
    const tools = [refund({}, () => Promise.reject(new ToolError('Too late.')))];
    await expect(run([both], { tools })).rejects.toThrow('add "tool_error" to allowErrors');
    const { receipt } = await run([both], { tools, allowErrors: ['tool_error'] });
    expect(receipt.changed).toEqual([]);
    let tries = 0;
    const flaky = tool('list', 'read', () => (tries++ ? [] : Promise.reject(new Error('Down'))), {
      retries: 1,
    });
    expect((await run([call('list')], { tools: [flaky] })).status).toBe('completed');
  });
});
