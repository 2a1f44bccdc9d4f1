import { Artifact, Message, type Task, TaskState, TaskStatus } from '@a2a-js/sdk';
import type { Receipt, RunState, SessionState } from '../../sdk/index.js';
import { derivedId, taskIdOf } from './ids.js';
import type { LoggedMessage } from './message-log.js';
import { type Caller, callsOf, runningCalls } from './open-contexts.js';
import { describeQuestion, pendingOf } from './questions.js';

// A run as a task. It holds what was said, what is being done, the receipt and the answer: no causes, and
// no results of tools but those that the owner hands out.

export const hasEnded = ({ status }: RunState): boolean => !['queued', 'running', 'waiting'].includes(status);

/** Whether the task has ended or needs the caller, which is where the reply to a message ends. */
export const isSettled = ({ state }: TaskStatus): boolean =>
  state !== TaskState.TASK_STATE_SUBMITTED && state !== TaskState.TASK_STATE_WORKING;

export const isTerminal = (status: TaskStatus): boolean =>
  isSettled(status) && status.state !== TaskState.TASK_STATE_INPUT_REQUIRED;

const idsOf = (state: SessionState, run: RunState) => ({
  contextId: state.id,
  taskId: taskIdOf(state.id, run.id),
});

/** Without artifacts or history. */
export const taskOf = (state: SessionState, run: RunState): Task & { status: TaskStatus } => ({
  id: taskIdOf(state.id, run.id),
  contextId: state.id,
  status: statusOf(state, run),
  artifacts: [],
  history: [],
  metadata: undefined,
});

export function artifactsOf(run: RunState, { artifactOf }: Caller): Artifact[] {
  const results = (artifactOf ? callsOf(run) : []).flatMap((call) => {
    const parts = call.status === 'succeeded' ? artifactOf?.(call) : undefined;
    return parts?.length ? [{ artifactId: call.id, name: call.title, parts }] : [];
  });
  const isCut = run.reason === 'limit_output_tokens';
  const parts = [
    { text: run.modelText ?? run.text },
    ...(run.sources?.length ? [{ data: { sources: run.sources } }] : []),
  ];
  const answer = { artifactId: 'answer', name: isCut ? 'Answer, cut off' : 'Answer', parts };
  return [...results, ...(run.status === 'completed' || isCut ? [answer] : [])].map(Artifact.fromJSON);
}

/** The latest `length` of the request, the questions that have been answered, and their answers. */
export function historyOf(
  state: SessionState,
  run: RunState,
  log: LoggedMessage[],
  length = Infinity,
): Message[] {
  const message = (role: string, messageId: string | undefined, text: string | undefined): Message =>
    Message.fromJSON({ ...idsOf(state, run), messageId, role, parts: [{ text }] });
  const own = log.filter((entry) => entry.run === run.id);
  const history = [
    message('ROLE_USER', own.find(({ question }) => !question)?.messageId ?? run.id, run.input),
    ...own.flatMap(({ question, asked, messageId, text }) =>
      question
        ? [message('ROLE_AGENT', derivedId(run.id, question), asked), message('ROLE_USER', messageId, text)]
        : [],
    ),
  ];
  return length ? history.slice(-length) : [];
}

function statusOf(state: SessionState, run: RunState): TaskStatus {
  const { name, text: words, choices, question } = describeStatus(state, run);
  const receipt = receiptOf(run);
  const text = [words, receipt && describeReceipt(receipt)].filter(Boolean).join(' ');
  const message = text && {
    ...idsOf(state, run),
    messageId: derivedId(run.id, question ?? text),
    role: 'ROLE_AGENT',
    parts: [
      { text },
      ...(choices?.length ? [{ data: { choices } }] : []),
      ...(receipt ? [{ data: { receipt } }] : []),
    ],
  };
  const timestamp = new Date(run.updatedAt).toISOString();
  return TaskStatus.fromJSON({ state: `TASK_STATE_${name}`, message: message || undefined, timestamp });
}

function describeStatus(
  state: SessionState,
  run: RunState,
): { name: string; text?: string; choices?: readonly string[]; question?: string } {
  const pending = pendingOf(state, run.id);
  if (pending) return { name: 'INPUT_REQUIRED', question: pending.id, ...describeQuestion(pending) };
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

/** A run's writes by their tools' titles. Arguments and causes are not the caller's to see. */
type TaskReceipt = Record<keyof Receipt, string[]>;

const headings: Record<keyof Receipt, string> = {
  changed: 'Changed',
  notChanged: 'Not changed',
  unknown: 'May have happened',
};

/** Nothing while the run goes on, nor if it completed with every write made. */
function receiptOf({ status, receipt }: RunState): TaskReceipt | undefined {
  const titles = (list: keyof Receipt): string[] => receipt?.[list].map(({ title }) => title) ?? [];
  const whole = { changed: titles('changed'), notChanged: titles('notChanged'), unknown: titles('unknown') };
  const isWorthReporting =
    status === 'completed'
      ? whole.notChanged.length + whole.unknown.length
      : /^(stopped|limited|failed)$/.test(status);
  return isWorthReporting ? whole : undefined;
}

function describeReceipt(receipt: TaskReceipt): string {
  const sentences = Object.entries(receipt).flatMap(([list, titles]) => {
    const counts = new Map<string, number>();
    for (const title of titles) counts.set(title, (counts.get(title) ?? 0) + 1);
    const items = [...counts].map(([title, count]) => (count > 1 ? `${title} × ${count}` : title));
    return items.length ? `${headings[list as keyof Receipt]}: ${items.join(', ')}.` : [];
  });
  return sentences.join(' ') || 'Nothing was changed.';
}
