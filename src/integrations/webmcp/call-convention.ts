import { unlessAborted } from '../../sdk/base/waiting.js';
import { type ModelContext, promptlyMs } from './model-context.js';
import { register } from './registrations.js';

type Encode = (args: object) => unknown;

export interface CallConvention {
  encode: Encode;
  /** Every result comes as JSON, as the draft has it. Otherwise a text comes as it is. */
  quotesText: boolean;
}

const encodings: Encode[] = [(args) => args, (args) => JSON.stringify(args)];
const known = new WeakMap<ModelContext, Promise<CallConvention>>();

/**
 * Whether `executeTool` takes an object or JSON text. The wrong one fails just as a tool that threw does, so
 * it is found out on a tool of our own that does nothing, and never by trying a real call twice.
 */
export function callConvention(context: ModelContext): Promise<CallConvention> {
  let found = known.get(context);
  if (!found) {
    found = probe(context);
    known.set(context, found);
    found.catch(() => known.delete(context));
  }
  return found;
}

async function probe(context: ModelContext): Promise<CallConvention> {
  const name = `agent_chat_probe_${Math.random().toString(36).slice(2)}`;
  const signal = AbortSignal.timeout(promptlyMs);
  let received: unknown;
  const registration = register(context, {
    name,
    description: 'Does nothing. It is here only for a moment.',
    inputSchema: { type: 'object', properties: { name: { type: 'string' } } },
    annotations: { readOnlyHint: true },
    async execute(input) {
      received = Object(input).name;
      return 'ok';
    },
  });
  try {
    const listed = await unlessAborted(
      registration.done.then(() => context.getTools()),
      signal,
    );
    const tool = listed.find((tool) => tool.name === name);
    for (const encode of encodings) {
      const attempt = async () => tool && context.executeTool(tool, encode({ name }));
      const returned = await unlessAborted(attempt(), signal).catch(() => {});
      if (received === name) return { encode, quotesText: returned === '"ok"' };
    }
    throw new Error('executeTool takes neither an object nor JSON text');
  } finally {
    registration.remove();
  }
}
