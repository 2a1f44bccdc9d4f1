import type { Data } from '../contract.js';
import { clone, toData } from '../runtime/copy-data.js';
import { defer, peek, runSteps, type Steps } from '../runtime/pause.js';
import { checkCharacters, checkItems, spend, state } from '../runtime/state.js';

// `console.log`, which stands in for a missing `return`.

function* lineOf(args: unknown[]): Steps<Data | undefined> {
  if (args.length === 1) return yield* toData(args[0], 'result');
  let line = '';
  for (const [index, value] of args.entries()) {
    const data = yield* toData(value, 'result');
    line += (index ? ' ' : '') + (typeof data === 'string' ? data : JSON.stringify(data));
    checkCharacters(line.length);
  }
  return line;
}

/** Logging a result does not end a batch: the values are copied now, and written out when they are known. */
function* record(args: unknown[]): Steps<void> {
  spend(300 * (1 + args.length));
  if (!state.batch.length) state.logs.push(yield* lineOf(args));
  else {
    const copy = (yield* clone(args, true)) as unknown[];
    state.logs.push(defer(() => runSteps(lineOf(copy))));
  }
  checkItems(state.logs.length);
}

export const log = (args: unknown[]): unknown => (state.undo ? undefined : runSteps(record(args)));

/** The one thing that was logged, or a list of the lines. Call it when the batch is empty. */
export function logged(): Data | undefined {
  const lines = state.logs.map(peek) as (Data | undefined)[];
  return lines.length > 1 ? lines.map((line) => line ?? null) : lines[0];
}
