import type { Answer, Data, ScriptCall, SiteKind } from '../contract.js';
import { fromResult, toData } from './copy-data.js';
import { type Frame, pathOf } from './frames.js';
import { block, drive, LostResult, need, Placeholder, peek, type Steps, unknowable } from './pause.js';
import { HostFailure, pass, spend } from './state.js';
import { Callable, callKey, ScriptError, Thrown } from './values.js';

// A call of a tool, `askModel` or `askUser`: answered from the record, or else added to the batch.

export const isRead = (kind: SiteKind | undefined): boolean => kind === 'read' || kind === 'costly-read';

export const batchKind = (): SiteKind | undefined =>
  pass.batch[0] && pass.host.kinds[pass.batch[0].call.site];

export function answerTo(call: ScriptCall): Answer | undefined {
  try {
    return pass.host.answer(call);
  } catch (error) {
    throw new HostFailure(error);
  }
}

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
  while (given.length && (yield need(given.at(-1))) === undefined) given.pop();
  return (yield* toData(given, 'arguments')) as Data[];
}

function* callAhead(call: ScriptCall): Steps {
  const answer = answerTo(call);
  pass.readAhead.onTrialCall(call, answer !== undefined);
  return answer ? yield receive(call, answer) : unknowable;
}

function* makeCall(site: number, values: unknown[], frame: Frame): Steps {
  const { line, host } = pass;
  const kind = host.kinds[site];
  spend(400);
  if (pass.undo && kind !== 'read') {
    pass.readAhead.hasReachedEffect = !isRead(kind);
    return yield block();
  }
  const args = yield* argumentsOf(values);
  const call: ScriptCall = { path: `${pathOf(frame)}.${site}`, site, args };
  if (pass.undo) return yield* callAhead({ ...call, isAhead: true });

  // Reads that are pending may fail, so nothing else is even asked about until they are answered.
  if (!isRead(kind) && pass.batch.length && (isRead(batchKind()) || kind === 'question')) yield block();
  let answer = answerTo(call);
  pass.readAhead.onCall(call, answer !== undefined);
  if (!answer && isRead(kind) && pass.batch.length && !isRead(batchKind())) {
    const loop = frame.outermostLoop;
    pass.readsInLoop = loop !== undefined && pass.batch.at(-1)?.frame.outermostLoop === loop;
    yield block();
    answer = answerTo(call);
  }
  pass.line = line;
  if (answer) return yield receive(call, answer);

  const result = new Placeholder();
  pass.batch.push({ call, frame, result });
  if (kind === 'question' || kind === 'closing-write' || pass.batch.length > host.maxCalls) yield block();
  return peek(result);
}

export const siteFunction = (site: number): Callable =>
  new Callable((args, frame) => drive(makeCall(site, args, frame)));
