import { testTool } from 'agent-chat/testing';
import { expect, test, vi } from 'vitest';
import { tool } from '../support.js';

const httpError = (status) => Object.assign(new Error(`Status ${status}`), { status });
const throwing = (status, more) => tool('save', 'write', () => Promise.reject(httpError(status)), more);
const classifyError = ({ status }) => (status === 429 ? 'retryable' : status < 500 && 'refused');

test.each([
  [422, 'failed', 'tool_error', 1],
  [429, 'failed', 'tool_busy', 3],
  [500, 'unknown', 'tool_threw', 1],
])('a thrown %i leaves a write %s', async (thrown, status, code, attempts) => {
  const save = throwing(thrown, { retries: 2 });
  const outcome = await testTool(save, {}, { classifyError });
  expect(outcome).toMatchObject({ status, error: { code, message: `Status ${thrown}` } });
  expect(save.calls).toHaveLength(attempts);
});

test('it is told the tool', async () => {
  const classifyError = vi.fn();
  await testTool(throwing(422), {}, { classifyError });
  expect(classifyError).toHaveBeenCalledWith(httpError(422), { tool: 'save' });
});

test('one refused part of a result does not speak for the others', async () => {
  const save = tool('save', 'write', () => [Promise.resolve('saved'), Promise.reject(httpError(422))]);
  expect(await testTool(save, {}, { classifyError: () => 'refused' })).toMatchObject({ status: 'unknown' });
});

test.each([
  ['throws', (error) => error.response.status],
  ['gives another word', () => 'failed'],
  ['is async', async () => 'refused'],
])('if it %s, the outcome stays unknown and the owner is told', async (_, classifyError) => {
  const logged = vi.spyOn(console, 'error').mockImplementation(() => {});
  expect(await testTool(throwing(422), {}, { classifyError })).toMatchObject({ status: 'unknown' });
  expect(logged).toHaveBeenCalledWith(expect.stringContaining('classifyError failed'));
  logged.mockRestore();
});
