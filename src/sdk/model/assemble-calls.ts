import { isObject, type Json, parseJson, quoteUnsafeIntegers } from '../base/json.js';
import { mergeExtra } from './assemble-opaque.js';

export interface WireCall {
  id: string;
  name: string;
  arguments: string;
  index?: Json;
  /** The provider's own data, such as a thought signature, which it wants back unchanged. */
  extra?: Json;
  /** Its arguments came as an object, with an integer that whoever parsed them may have rounded. */
  isRounded?: boolean;
}

/**
 * Adds one entry of a delta's `tool_calls`. Providers disagree about `index` and `id`: either may be
 * missing, shared between calls, or change within one, so neither is trusted alone.
 * Returns the entry's piece of the arguments.
 */
export function mergeCall(calls: WireCall[], entry: Json): string {
  if (!isObject(entry)) return '';
  const fields = isObject(entry.function) ? entry.function : {};
  const id = String(entry.id ?? '');
  const name = String(fields.name ?? '');
  const piece =
    typeof fields.arguments === 'string'
      ? fields.arguments
      : fields.arguments
        ? JSON.stringify(fields.arguments)
        : '';
  const index = entry.index ?? undefined;

  const sameId = (call: WireCall): boolean => !!id && call.id === id;
  const sameIndex = (call: WireCall): boolean => index === undefined || call.index === index;
  const known = calls.findLast((call) => sameId(call) && sameIndex(call)) ?? calls.findLast(sameId);
  let call = known ?? calls.findLast(sameIndex);
  const isComplete = !!name && !!call && isJson(call.arguments);
  if (known && isComplete && known.name === name && known.arguments === piece) {
    known.extra ??= entry.extra_content ?? undefined;
    return piece;
  }

  const hasNewId = !!id && !known;
  const startsAnother =
    (isComplete && (hasNewId || !sameIndex(call as WireCall) || piece.trimStart().startsWith('{'))) ||
    (hasNewId && !!name && !!call?.name && call.name !== name);
  if (!call || startsAnother) {
    call = { id, name, arguments: '', index };
    calls.push(call);
  }
  call.id ||= id;
  call.name ||= name;
  call.arguments += piece;
  if (typeof fields.arguments !== 'string' && quoteUnsafeIntegers(piece) !== piece) call.isRounded = true;
  call.extra = mergeExtra(call.extra, entry.extra_content);
  return piece;
}

/** Some providers repeat the name with every piece, so most of these are settled by their last character. */
const isJson = (text: string): boolean =>
  /[}\]]/.test(text.trimEnd().slice(-1)) && parseJson(text) !== undefined;

/** Leaves out entries that never became a call. A signature that came in one belongs to the call before it. */
export function realCalls(calls: WireCall[]): WireCall[] {
  const real: WireCall[] = [];
  for (const call of calls) {
    const last = real.at(-1);
    if (call.name || call.arguments.trim()) real.push(call);
    else if (last) last.extra ??= call.extra;
  }
  return real;
}
