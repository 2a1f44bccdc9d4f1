import type { Answer, Batching, Data, ScriptCall } from '../contract.js';
import { fromResult, toData } from './copy-data.js';
import { type Frame, pathOf } from './frames.js';
import {
  afterBatch,
  LostResult,
  Placeholder,
  peek,
  runSteps,
  type Steps,
  unknowable,
  waitFor,
} from './pause.js';
import { isRead, readAhead } from './read-ahead.js';
import { HostFailure, spend, state } from './state.js';
import { Callable, callKey, ScriptError, Thrown } from './values.js';

// A call of a tool, `askModel` or `askUser`: answered with its recorded outcome, or else added to the batch.

export const batchKind = (): Batching | undefined =>
  state.batch[0] && state.host.kinds[state.batch[0].call.site];

export function answerTo(call: ScriptCall): Answer | undefined {
  try {
    return state.host.answer(call);
  } catch (error) {
    throw new HostFailure(error);
  }
}

/** Gives the script a call's result, or throws the call's failure. */
export function receive(call: ScriptCall, answer: Answer): unknown {
  if (answer.kind === 'value') return fromResult(answer.value, answer.fields);
  if (answer.kind === 'lost') return new LostResult(answer.message);
  const error = new ScriptError('Error', answer.message);
  error.code = answer.code;
  error[callKey] = call;
  throw new Thrown(error);
}

function* argumentsOf(values: unknown[]): Steps<Data[]> {
  const given = [...values];
  // Whether the last one is undefined may itself have to wait.
  while (given.length && (yield waitFor(given.at(-1))) === undefined) given.pop();
  return (yield* toData(given, 'arguments')) as Data[];
}

function* makeCall(site: number, values: unknown[], frame: Frame): Steps {
  const { line, host } = state;
  const kind = host.kinds[site];
  spend(400);
  // A trial may only make plain reads, and stops at any other call.
  if (state.undo && kind !== 'read') {
    readAhead().hasReachedEffect = !isRead(kind);
    return yield afterBatch();
  }
  const args = yield* argumentsOf(values);
  const call: ScriptCall = { path: `${pathOf(frame)}.${site}`, site, args };
  if (state.undo) {
    call.isAhead = true;
    const recorded = answerTo(call);
    readAhead().onTrialCall(call, recorded !== undefined);
    return recorded ? yield receive(call, recorded) : unknowable;
  }

  // Reads that are pending may fail, so nothing else is even asked about until they are answered.
  if (!isRead(kind) && state.batch.length && (isRead(batchKind()) || kind === 'question')) yield afterBatch();
  let answer = answerTo(call);
  readAhead().onCall(call, answer !== undefined);
  if (!answer && isRead(kind) && state.batch.length && !isRead(batchKind())) {
    const loop = frame.outermostLoop;
    state.readsInLoop = loop !== undefined && state.batch.at(-1)?.frame.outermostLoop === loop;
    yield afterBatch();
    answer = answerTo(call);
  }
  state.line = line;
  if (answer) return yield receive(call, answer);

  const result = new Placeholder();
  state.batch.push({ call, frame, result });
  if (kind === 'question' || kind === 'closing-write' || state.batch.length > host.maxCalls)
    yield afterBatch();
  return peek(result);
}

export const toolFunction = (site: number): Callable =>
  new Callable((args, frame) => runSteps(makeCall(site, args, frame)));
