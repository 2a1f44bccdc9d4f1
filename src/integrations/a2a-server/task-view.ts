import { Task, TaskState } from '@a2a-js/sdk';
import type { RunState, SessionState } from '../../sdk/index.js';
import { derivedId, taskIdOf } from './ids.js';
import { pendingOf, wordQuestion } from './questions.js';
import { receiptOf, wordReceipt } from './receipt.js';
import { runningCalls } from './running-calls.js';

export const hasEnded = ({ status }: RunState): boolean => !['queued', 'running', 'waiting'].includes(status);

/** Whether the task has ended or needs the caller, which is where a stream or a blocking send ends. */
export const isSettled = ({ status }: Task): boolean =>
  status?.state !== TaskState.TASK_STATE_SUBMITTED && status?.state !== TaskState.TASK_STATE_WORKING;

/** A run as a task. It holds what was asked, what is being done, the receipt and the answer: no results of tools, and no causes. */
export function taskOf(state: SessionState, run: RunState, historyLength?: number): Task {
  const ids = { contextId: state.id, taskId: taskIdOf(state.id, run.id) };
  const { name, text: words, choices, question } = statusOf(state, run);
  const receipt = receiptOf(run);
  const text = [words, receipt && wordReceipt(receipt)].filter(Boolean).join(' ');
  const message = text && {
    ...ids,
    messageId: derivedId(run.id, question ?? text),
    role: 'ROLE_AGENT',
    parts: [
      { text },
      ...(choices?.length ? [{ data: { choices } }] : []),
      ...(receipt ? [{ data: { receipt } }] : []),
    ],
  };
  const isCut = run.reason === 'limit_output_tokens';
  const parts = [
    { text: run.modelText ?? run.text },
    ...(run.sources?.length ? [{ data: { sources: run.sources } }] : []),
  ];
  const request = { ...ids, messageId: run.id, role: 'ROLE_USER', parts: [{ text: run.input }] };
  return Task.fromJSON({
    id: ids.taskId,
    contextId: state.id,
    status: { state: `TASK_STATE_${name}`, message: message || undefined },
    artifacts:
      run.status === 'completed' || isCut
        ? [{ artifactId: 'answer', name: isCut ? 'Answer, cut off' : 'Answer', parts }]
        : [],
    history: historyLength === 0 ? [] : [request],
  });
}

function statusOf(
  state: SessionState,
  run: RunState,
): { name: string; text?: string; choices?: readonly string[]; question?: string } {
  const pending = pendingOf(state, run.id);
  if (pending) return { name: 'INPUT_REQUIRED', question: pending.id, ...wordQuestion(pending) };
  switch (run.status) {
    case 'queued':
      return { name: 'SUBMITTED' };
    case 'completed':
      return { name: 'COMPLETED' };
    case 'stopped':
      return { name: 'CANCELED', text: run.reason === 'superseded' ? 'A later task took its place.' : '' };
    case 'limited':
      if (run.reason === 'limit_output_tokens')
        return {
          name: 'FAILED',
          text: 'The answer was cut off, as it was longer than the agent can write at once.',
        };
      return { name: 'FAILED', text: 'The agent reached one of its limits before it finished.' };
    case 'failed':
      return { name: 'FAILED', text: 'The agent could not finish the task.' };
    default: {
      const waitsOutside = state.pending.some(({ runId }) => runId === run.id);
      return { name: 'WORKING', text: waitsOutside ? 'Waiting for an approver.' : progressOf(run) };
    }
  }
}

function progressOf(run: RunState): string {
  const lines = runningCalls(run).map(({ title, progress }) => (progress ? `${title}: ${progress}` : title));
  return [...new Set(lines)].join('; ');
}
