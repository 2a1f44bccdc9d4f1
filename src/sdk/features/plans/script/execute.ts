import type { RE2JS } from 're2js';
import { logged } from './built-ins/console.js';
import { Jump } from './compiler/compile.js';
import { runProgram } from './compiler/statements.js';
import type { Answer, Data, Execution, Host, Progress, Script, ScriptCall } from './contract.js';
import { Survey } from './runtime/analysis.js';
import { fromResult, toData } from './runtime/copy-data.js';
import { after, block, drive, peek, type Steps, settled, sliceMs, Task, tick } from './runtime/pause.js';
import { ReadAhead } from './runtime/read-ahead.js';
import { bounds, enter, Fatal, HostFailure, Pass, pass } from './runtime/state.js';
import { answerTo, batchKind, isRead, receive } from './runtime/tool-calls.js';
import { callKey, catchable, describeValue, Fields, ScriptError, Thrown } from './runtime/values.js';

/** Yields what `next()` should give, or a promise to wait for first. */
type Running<Result> = Generator<Progress | Promise<unknown>, Result, unknown>;

/** Prepares to run a script. Nothing runs until `next()` is called. */
export function execute(script: Script, host: Host): Execution {
  const loaded = new Map<string, Data>();
  let survey: Survey | undefined;
  let regexEngine: typeof RE2JS | undefined;
  let current: { state: Pass; running: Running<Progress | undefined> } | undefined;
  let ending: Progress | undefined;

  async function advance(): Promise<Progress> {
    survey ??= new Survey(script);
    if (!regexEngine && !current && survey.needsRegexes) regexEngine = await host.loadRegexEngine();
    let sliceEnd = performance.now() + sliceMs;
    while (!ending) {
      host.signal.throwIfAborted();
      if (!current) {
        const readAhead = new ReadAhead();
        current = {
          state: new Pass(host, survey, readAhead, loaded, regexEngine),
          running: runPass(script, readAhead),
        };
      }
      current.state.sliceEnd = sliceEnd;
      enter(current.state);
      const step = current.running.next();
      enter(undefined);
      if (step.done) [ending, current] = [step.value, undefined];
      else if (!(step.value instanceof Promise)) return step.value;
      else {
        await step.value;
        sliceEnd = performance.now() + sliceMs;
      }
    }
    return ending;
  }

  return {
    next: () =>
      advance().catch((error) => {
        current = undefined;
        enter(undefined);
        throw error instanceof HostFailure ? error.cause : error;
      }),
  };
}

/** Gives undefined if the script must be run again from the top. */
function* runPass(script: Script, readAhead: ReadAhead): Running<Progress | undefined> {
  const task = new Task(() => drive(resultOf(script)));
  for (;;) {
    let failure: Progress | undefined;
    try {
      if (yield* task.run()) return { kind: 'done', value: task.value as Data | undefined };
    } catch (error) {
      failure = failureOf(error);
      // A read that is pending may fail, and send the script another way. Pending writes are never made.
      if (!isRead(batchKind())) return failure;
    }
    const mayLookAhead = !failure && isRead(batchKind()) && pass.batch.length < pass.host.maxCalls;
    if (!(yield* runBatch(mayLookAhead ? yield* readAhead.collect() : []))) return undefined;
    if (failure) return failure;
  }
}

function* resultOf(script: Script): Steps<Data | undefined> {
  pass.calendar = yield fromResult(pass.host.calendar);
  const end = yield runProgram(script.program);
  const returned = end instanceof Jump ? yield settled(end.value) : undefined;
  const usesLogs = returned === undefined && pass.logs.length > 0;
  // The result is made before the last writes are, so that a fault in it stops them.
  const result = usesLogs ? undefined : yield* toData(end instanceof Jump ? returned : end, 'result');
  if (pass.batch.length) yield block();
  return usesLogs ? logged() : result;
}

/** Gives the batch until it is answered, then fills in its placeholders. False means that the pass assumed too much. */
function* runBatch(ahead: ScriptCall[]): Running<boolean> {
  const answers = new Map<ScriptCall, Answer>();
  const flags = pass.readsInLoop ? { readsInLoop: true } : {};
  let waiting = pass.batch.map(({ call }) => call);
  for (let extra = ahead; waiting.length; extra = []) {
    yield { kind: 'batch', calls: [...waiting, ...extra], ...flags };
    for (const call of waiting) {
      const answer = answerTo(call);
      if (answer?.kind === 'failure') return false;
      if (answer) answers.set(call, answer);
    }
    waiting = waiting.filter((call) => !answers.has(call));
  }
  const { batch, deferred } = pass;
  Object.assign(pass, { batch: [], deferred: [], readsInLoop: false });
  function* resolveAll(): Steps<void> {
    for (const { call, result } of batch) result.resolve(yield receive(call, answers.get(call) as Answer));
    for (const compute of deferred) yield after(tick(0), compute);
  }
  try {
    return yield* new Task(() => drive(resolveAll())).run();
  } catch {
    // Run from the top, the script meets the same error at its own place.
    return false;
  }
}

function failureOf(error: unknown): Progress {
  let cause = error;
  try {
    // A native error is worded as the script would have caught it, whatever work it has left.
    pass.operationsLeft = bounds.operations;
    cause = catchable(error);
  } catch (other) {
    cause = other;
  }
  if (cause instanceof Fatal)
    return { kind: 'error', problem: { code: cause.code, message: cause.message, line: cause.line } };
  if (!(cause instanceof Thrown)) throw cause;
  const { value, line } = cause;
  const call = value instanceof ScriptError ? value[callKey] : undefined;
  const answer = call && answerTo(call);
  if (answer?.kind === 'failure')
    return { kind: 'error', problem: { code: answer.code, message: answer.message, line }, call };
  const text = peek(value instanceof Fields ? value.message : value);
  const name =
    value instanceof ScriptError && typeof value.name === 'string' && value.name !== 'Error'
      ? `${value.name}: `
      : '';
  const message =
    typeof text === 'string' && text ? name + text : `The script threw ${describeValue(value)}.`;
  return { kind: 'error', problem: { code: 'script_error', message: message.slice(0, 2000), line } };
}
