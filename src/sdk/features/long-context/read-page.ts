import { isObject, type Json, keysOfPointer } from '../../base/json.js';
import type { Action } from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Conversation } from '../../kernel/fold/conversation.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { type CutNote, estimateTokens, pathTo, shorten, startOf } from '../../kernel/turn/prompt/shorten.js';
import { withoutBinary } from '../../tools/binary-data.js';
import { shapeOfValue } from '../../tools/shape.js';
import { binaryAdvice, howToReadOn, resultByHandle } from './read-kind.js';

/** Answers a call of `read_more`. */
export function perform(context: RunContext, { id }: Action): Promise<unknown> {
  const { args, madeIn } = context.run().calls.get(id) as Call;
  const page = readMore(context.log.state, args, context.settings().historyTokens, madeIn);
  const closed = { type: 'call-closed', call: id } as const;
  return context.commit(
    'problem' in page
      ? { ...closed, status: 'failed', error: { code: 'invalid_arguments', message: page.problem } }
      : { ...closed, status: 'succeeded', result: page.result },
  );
}

/** One page of a list, a text or an object's entries. It fits `room`, and holds at least one of them. */
export function readMore(
  conversation: Conversation,
  args: Json,
  room: number,
  madeIn?: string,
): { result: Json } | { problem: string } {
  const given = isObject(args) ? args : {};
  const { handle } = given;
  const path = given.path ?? '';
  const offset = Number(given.offset ?? 0);
  if (typeof handle !== 'string' || typeof path !== 'string' || !Number.isInteger(offset) || offset < 0) {
    return { problem: 'Give handle and path as text, and offset as a whole number from 0.' };
  }
  let value = resultByHandle(conversation, handle, madeIn);
  if (value === undefined) return { problem: 'No result has that handle. Copy it exactly.' };

  let at = '';
  for (const key of keysOf(path)) {
    const holder: object = typeof value === 'object' && value ? value : {};
    if (!Object.hasOwn(holder, key)) {
      return {
        problem: startOf(`That path leads nowhere: ${at || 'the result'} is ${shapeOfValue(value)}.`, 600),
      };
    }
    value = Reflect.get(holder, key) as Json;
    at = pathTo(at, key);
  }
  return pageOf(withoutBinary(value, binaryAdvice(handle)), offset, room, (key) =>
    howToReadOn(handle, pathTo(at, key)),
  );
}

/** Takes a JSON Pointer, or `orders[0].note`, which a model may write from habit. */
function keysOf(path: string): string[] {
  return path.startsWith('/') ? keysOfPointer(path) : (path.match(/[^.[\]"/]+/g) ?? []);
}

function pageOf(
  value: Json,
  offset: number,
  room: number,
  noteFor: (key: string) => CutNote,
): ReturnType<typeof readMore> {
  const text = typeof value === 'object' && value ? undefined : String(value);
  const entries = text === undefined ? Object.entries(value as object) : [];
  const total = (text ?? entries).length;
  if (offset && offset >= total) return { problem: `The offset is past the end, which is at ${total}.` };

  const page = (count: number, shown = entries.slice(offset, offset + count)): Json => {
    const part = text === undefined ? undefined : startOf(text.slice(offset), count);
    const end = offset + (part?.length ?? count);
    const items = Array.isArray(value) ? shown.map(([, item]) => item) : Object.fromEntries(shown);
    const content: Json = part === undefined ? { items } : { text: part };
    return { offset, total, ...(end < total && { nextOffset: end }), ...content };
  };
  // Chinese costs a token a character, and a page that costly would be shortened again in the prompt.
  const fits = (result: Json): boolean =>
    JSON.stringify(result).length <= room && estimateTokens(result) <= room / 2;

  let count = 0;
  for (let most = Math.min(total - offset, Math.floor(room)); count < most; ) {
    const middle = Math.ceil((count + most) / 2);
    if (fits(page(middle))) count = middle;
    else most = middle - 1;
  }
  // A single unit of text may be half a character.
  const isProgress = count >= Math.min(total - offset, text ? 2 : 1);
  if (isProgress && fits(page(count))) return { result: page(count) };

  const [key, item] = entries[offset] ?? [];
  for (let share = room; key !== undefined && share > 20; share *= 0.8) {
    // Under a very long key, the way to read on may itself be too long.
    const note = share > 80 ? noteFor(key) : undefined;
    const result = page(1, [[startOf(key, share), shorten(item, share, note)]]);
    if (fits(result)) return { result };
  }
  return { problem: 'There is no room to show any of it.' };
}
