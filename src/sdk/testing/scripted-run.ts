import type { RunResult } from '../api/session-state.js';
import type { Fault } from '../base/errors.js';
import type { SessionEvent } from '../format/events.js';
import type { ModelRequest } from '../model/model.js';
import { type Script, scriptedModel } from './scripted-model.js';
import { inTestSession, type Observed, type TestOptions } from './test-session.js';

/** Options of `scriptedRun`. */
export interface ScriptedRunOptions extends Omit<TestOptions, 'model' | 'endpoint'> {
  /** The model's replies, as `scriptedModel` takes them. */
  replies: Script;
  /** The error codes that this test expects, such as `tool_error`. Any other rejects. */
  allowErrors?: readonly string[];
}

/** What came of `scriptedRun`. */
export interface ScriptedRun extends RunResult, Observed {
  /** What the model was sent. */
  requests: ModelRequest[];
}

/**
 * Sends one message to a scripted model, and answers for the visitor. It rejects on whatever a scripted model would
 * talk past: a misspelt tool, bad arguments, a tool or a script that throws, or a reply or an answer left unused.
 */
export async function scriptedRun(
  message: string,
  { replies, allowErrors = [], ...options }: ScriptedRunOptions,
): Promise<ScriptedRun> {
  const model = scriptedModel(replies);
  /** What tools threw, for the stack trace. */
  const thrown: unknown[] = [];
  const classifyError: TestOptions['classifyError'] = (error, call) => {
    thrown.push(error);
    return options.classifyError?.(error, call);
  };
  const { records, ...run } = await inTestSession({ ...options, model, classifyError }, async (session) => ({
    ...(await session.send(message)),
    records: (await session.export()).records as SessionEvent[],
  }));

  const fault = faultsIn(records).find(({ code }) => !allowErrors.includes(code));
  if (fault) {
    const advice = `If the test expects this, add "${fault.code}" to allowErrors.`;
    const cause = thrown.find((error) => fault.message.endsWith(Object(error).message));
    throw new Error(`${fault.message}\n${advice}`, cause ? { cause } : {});
  }
  model.assertDone();
  const answered = run.asked.filter(({ kind }) => kind !== 'outside-approval').length;
  if (Array.isArray(options.answers) && options.answers.length > answered)
    throw new Error(`The visitor was asked ${answered} time(s), but answers has ${options.answers.length}.`);
  return { ...run, requests: model.requests };
}

/** Everything that went wrong, in order. A failure that only follows from an earlier one, or from a refusal, is left out. */
function faultsIn(events: SessionEvent[]): Fault[] {
  const tools = new Map<string, string>();
  return events.flatMap((event): Fault[] => {
    if (event.type === 'model-replied' || event.type === 'batch-added' || event.type === 'call-added') {
      const calls = 'added' in event ? [event.added] : event.calls;
      for (const { id, tool } of calls) tools.set(id, tool);
      return calls.flatMap(({ error }) => error ?? []);
    }
    if (event.type === 'plan-checked') return event.findings.filter(({ severity }) => severity === 'error');
    if (event.type === 'run-ended' && event.status !== 'completed')
      return [
        event.error ?? {
          code: String(event.reason),
          message: `The run was ${event.status}: ${event.reason}.`,
        },
      ];
    if (event.type !== 'call-ended' && event.type !== 'call-closed') return [];
    const isFailure = event.status === 'failed' || event.status === 'unknown';
    const fault = isFailure ? event.error : event.warning;
    if (!fault || ('retryAt' in event && event.retryAt) || consequences.test(fault.code)) return [];
    return [{ code: fault.code, message: `${tools.get(event.call) || 'A call'} failed: ${fault.message}` }];
  });
}

const consequences =
  /^(denied|denied_by_approver|changes_requested|blocked|invalid_plan|already_done|reconciled)$/;
