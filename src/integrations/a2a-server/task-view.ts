import { Artifact, Message, type StreamResponse, type Task, TaskState, TaskStatus } from '@a2a-js/sdk';
import { TaskNotFoundError } from '@a2a-js/sdk/errors';
import { type Subscribe, until } from '../../sdk/base/waiting.js';
import type { Answer, Pending, Receipt, RunState, Session, SessionState } from '../../sdk/index.js';
import {
  type Caller,
  callsOf,
  derivedId,
  type LoggedMessage,
  readMessages,
  runningCalls,
} from './open-contexts.js';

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
  taskId: `${state.id}-${run.id}`,
});

export const taskOf = (state: SessionState, run: RunState): Task & { status: TaskStatus } => ({
  id: idsOf(state, run).taskId,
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

const wasCutOff = 'The answer was cut off, as it was longer than the agent can write at once.';
const reachedLimit = 'The agent reached one of its limits before it finished.';

type StatusWords = { name: string; text?: string; choices?: readonly string[]; question?: string };

function describeStatus(state: SessionState, run: RunState): StatusWords {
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
      return { name: 'FAILED', text: run.reason === 'limit_output_tokens' ? wasCutOff : reachedLimit };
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
  if (status === 'completed') return whole.notChanged.length || whole.unknown.length ? whole : undefined;
  return /^(stopped|limited|failed)$/.test(status) ? whole : undefined;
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

/** What the caller has to answer next. An outside approval is not theirs to give. */
export const pendingOf = ({ pending }: SessionState, runId: string): Pending | undefined =>
  pending.find((item) => item.runId === runId && item.kind !== 'outside-approval');

const labels: Record<string, string> = {
  approve: 'Approve',
  deny: 'Deny',
  happened: 'It happened',
  'run-again': 'Run again',
  skip: 'Skip',
  resume: 'Resume',
  discard: 'Discard',
};

/** A wait for a person, in words that a caller with no panel can act on. */
export function describeQuestion(pending: Pending): { text: string; choices: readonly string[] } {
  if (pending.kind === 'question') return { text: pending.question, choices: pending.choices };
  const choices = pending.choices.flatMap((choice) => labels[choice] ?? []);
  const reply = `Reply ${choices.map((choice) => `"${choice}"`).join(' or ')}.`;
  return { text: [...linesOf(pending), reply].join('\n'), choices };
}

function linesOf(pending: Exclude<Pending, { kind: 'question' }>): string[] {
  const line = (summary: string, args: unknown) => `${summary} ${JSON.stringify(args ?? {})}`;
  switch (pending.kind) {
    case 'resume':
      return ['This task was interrupted. Should it go on?'];
    case 'unknown-outcome':
      return ['It is not known whether this happened:', line(pending.summary, pending.args)];
    case 'plan-review': {
      const steps = pending.plan.steps.filter(({ abandoned }) => !abandoned);
      return [
        `This plan needs approval: ${pending.plan.goal}`,
        ...steps.map(({ title, tool, args, instruction }) => line(title, { tool, args, instruction })),
      ];
    }
    default:
      return [
        'This needs approval:',
        ...pending.cautions,
        ...pending.items.map(({ summary, args }) => line(summary, args)),
      ];
  }
}

/** Only a reply that is a choice and nothing more selects it: "yes, but only half" approves nothing. */
export function readAnswer(pending: Pending, text: string): Answer | undefined {
  if (pending.kind === 'question') return text;
  const said = text.trim().replace(/[.!]$/, '').toLowerCase();
  const meant = said === 'yes' ? 'approve' : said === 'no' ? 'deny' : said;
  const choice = pending.choices.find(
    (each) => labels[each] && [each, labels[each].toLowerCase()].includes(meant),
  );
  if (choice) return choice;
  if (pending.kind === 'approval') return { choice: 'deny', reason: text };
  return pending.kind === 'plan-review' ? { choice: 'change', reason: text } : undefined;
}

/** The one answer for an id that is unknown, malformed or someone else's. */
export const notFound = () => new TaskNotFoundError('There is no such task.');

/** A task in one of the caller's own sessions. */
export class OwnedTask {
  constructor(
    private readonly caller: Caller,
    readonly session: Session,
    readonly runId: string,
  ) {}

  static async find(caller: Caller, taskId: string): Promise<OwnedTask> {
    const [, contextId = '', runId = ''] = /^(\w+)-(\w+)$/.exec(taskId) ?? [];
    const session = await caller.contexts.open(caller, contextId);
    const task = session && new OwnedTask(caller, session, runId);
    if (!task?.exists) throw notFound();
    return task;
  }

  get exists(): boolean {
    return this.session.state.runs.some(({ id }) => id === this.runId);
  }

  get run(): RunState {
    const run = this.session.state.runs.find(({ id }) => id === this.runId);
    if (!run) throw notFound();
    return run;
  }

  get status(): TaskStatus {
    return statusOf(this.session.state, this.run);
  }

  async snapshot(historyLength?: number): Promise<Task & { status: TaskStatus }> {
    const log = historyLength === 0 ? [] : await readMessages(this.caller, this.session.id);
    const [{ state }, run] = [this.session, this.run];
    const history = historyOf(state, run, log, historyLength);
    return { ...taskOf(state, run), artifacts: artifactsOf(run, this.caller), history };
  }

  /** Resolves once `holds`, which is checked now and after each change. Rejects if it throws, or if `signal` aborts first. */
  async until(holds: () => boolean, signal = this.caller.signal): Promise<void> {
    const { session } = this;
    const subscribe: Subscribe = (listener) => session.subscribe(listener);
    while (!holds()) {
      signal.throwIfAborted();
      const { state } = session;
      await until(() => session.state !== state, subscribe, { signal });
    }
  }

  /** The task, and then its changes up to a status that `isLast`. Nothing queues up for a slow reader: they get the latest. */
  async *watch(isLast: typeof isSettled, historyLength?: number): AsyncGenerator<StreamResponse> {
    const task = await this.snapshot(historyLength);
    yield { payload: { $case: 'task', value: task } };
    const ids = { taskId: task.id, contextId: task.contextId, metadata: undefined };
    const sent = new Set(task.artifacts.map(({ artifactId }) => artifactId));
    const keyOf = ({ state, message }: TaskStatus): string => `${state} ${message?.messageId}`;
    for (let { status } = task; !isLast(status); ) {
      const known = keyOf(status);
      await this.until(() => {
        status = this.status;
        return keyOf(status) !== known;
      });
      for (const artifact of artifactsOf(this.run, this.caller)) {
        if (sent.has(artifact.artifactId)) continue;
        sent.add(artifact.artifactId);
        const value = { ...ids, artifact, append: false, lastChunk: true };
        yield { payload: { $case: 'artifactUpdate', value } };
      }
      yield { payload: { $case: 'statusUpdate', value: { ...ids, status } } };
    }
  }
}
