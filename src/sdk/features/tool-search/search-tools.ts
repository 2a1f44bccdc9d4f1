import type { JsonObject } from '../../base/json.js';
import type { Action } from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import { threadOf } from '../../kernel/fold/queries.js';
import { pageIsReady } from '../../kernel/loop/page.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { startOf } from '../../kernel/turn/prompt/shorten.js';
import { toolsOf } from '../../kernel/turn/thread-tools.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { shapeOfSchema } from '../../tools/shape.js';
import { indexOf } from './tool-index.js';

export { chooseTools } from './choose-tools.js';

const mostMatches = 8;
/** In characters, for each part of a signature. */
const longestPart = 6000;

/** Answers a call of `find_tools`, from the tools that its thread may use. */
export async function perform(context: RunContext, { id }: Action): Promise<unknown> {
  // After a reload, the page may not have registered them yet.
  await pageIsReady(context);
  await context.tools.ready();
  const run = context.run();
  const call = run.calls.get(id) as Call;
  const result = search(toolsOf(run, threadOf(run, call), context), String(Object(call.args).query).trim());
  return context.commit({ type: 'call-closed', call: id, status: 'succeeded', result });
}

/** A result stays in the history, so it has only names. The next request carries the best matches as tools. */
function search(tools: RegisteredTool[], query: string): JsonObject {
  const index = indexOf(tools);
  const named = index.byName.get(query);
  // A tool may be named with a plain word, which is then a query too.
  const isOnlyName = named && /.[A-Z_-]/.test(query);
  const matches = (isOnlyName ? [named] : index.rank([query, 1]))
    .slice(0, mostMatches)
    .map(({ name }) => name);
  if (!matches.length)
    return { matches, note: "Try other words, from those that this tool's description lists." };
  return { matches, ...(named && signatureOf(named)) };
}

function signatureOf({ definition, input, output }: RegisteredTool): JsonObject {
  const whole = (text: string): string =>
    text.length > longestPart ? `${startOf(text, longestPart)}…` : text;
  return {
    description: whole(definition.description),
    arguments: whole(shapeOfSchema(input.json)),
    ...(output && { returns: whole(shapeOfSchema(output.json)) }),
  };
}
