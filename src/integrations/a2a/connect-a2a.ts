import type { AgentCard } from '@a2a-js/sdk';
import { unlessAborted } from '../../sdk/base/waiting.js';
import { AgentError, type Identity, type Tool, type ToolContext, ToolError } from '../../sdk/index.js';
import { importedName } from '../shared/imported-tools.js';
import { checkOption, loadPeer } from '../shared/set-up.js';
import { type A2aOptions, type Remote, readRemote } from './options.js';
import { faultOf } from './remote-fault.js';
import { resultSchema } from './task-result.js';

/** What `connectA2a` gives: the tool to register, and the card that it was made from. */
export interface A2aConnection {
  tool: Tool<{ task: string }>;
  card: AgentCard;
}

type NamedOptions = A2aOptions & { name: string; description: string };

/** The attempts that are under way in this page, by their keys. */
const attempts = new Map<string, Promise<unknown>>();

const loadProtocol = () => loadPeer('@a2a-js/sdk', () => import('./remote-call.js'));
const nameOf = ({ cardUrl }: Remote): string => `The agent at ${cardUrl.host}`;
const oneLine = (text: string, length: number): string => text.replace(/\s+/g, ' ').trim().slice(0, length);

/**
 * Reads a remote agent's card and makes a tool of it, named and described as the card says.
 *
 * @throws AgentError `a2a_unavailable` if the card cannot be had or used.
 */
export async function connectA2a(options: A2aOptions): Promise<A2aConnection> {
  const remote = readRemote(options);
  const card = await readCard(remote);
  const words = card.name.toLowerCase().match(/[a-z0-9]+/g) ?? remote.cardUrl.host.match(/[a-z0-9]+/g) ?? [];
  const skills = card.skills.map(({ name, description }) => oneLine(`${name}: ${description}`, 200));
  const about = oneLine([oneLine(card.description, 600), ...skills].join(' | '), 2000);
  const {
    name = importedName(['ask', ...words].join('_')),
    title = oneLine(card.name, 80),
    description = `Gives a task to a separate agent, which describes itself as: ${JSON.stringify(about)}`,
  } = options;
  return { tool: createTool({ ...options, name, title, description }, remote, card), card };
}

/**
 * The same tool at once, with the card read at its first call. A run that resumes after a reload finds
 * it however slow the agent is, and a page that never calls it loads nothing more.
 */
export function defineA2aTool(
  options: A2aOptions & { name: string; description: string },
): Tool<{ task: string }> {
  const remote = readRemote(options);
  checkOption(options.name && options.description, 'defineA2aTool needs a name and a description.');
  return createTool(options, remote);
}

async function readCard(remote: Remote, identity?: Identity): Promise<AgentCard> {
  const { fetchCard } = await loadProtocol();
  return fetchCard(remote, identity).catch((error) => {
    throw new AgentError('a2a_unavailable', `${nameOf(remote)} ${faultOf(error).message}.`);
  });
}

function createTool(options: NamedOptions, remote: Remote, card?: AgentCard): Tool<{ task: string }> {
  const { url, headers, trustedOrigins, stallMs, pollIntervalMs, ...fields } = options;
  const { effect = 'write', timeoutMs = 240_000 } = fields;
  const hasTask = ({ memory, idempotencyKey }: ToolContext): boolean =>
    !!Object(memory.get(idempotencyKey)).taskId;
  const open = async (context: ToolContext) => {
    card ??= await readCard(remote, context.identity);
    const { RemoteCall, openClient } = await loadProtocol();
    return new RemoteCall(remote, await openClient(remote, card, context.identity), card, context);
  };
  const run = async (task: string, context: ToolContext): Promise<unknown> => {
    const call = await open(context).catch((error: Error) => {
      throw hasTask(context) ? error : new ToolError(error.message, { retryable: true });
    });
    return call.run(task).catch((error) => {
      const { message, isRefusal } = faultOf(error);
      throw new (isRefusal ? ToolError : Error)(`${nameOf(remote)} ${message}.`);
    });
  };

  return {
    ...fields,
    origin: remote.cardUrl.origin + remote.cardUrl.pathname,
    effect,
    timeoutMs,
    inputSchema: {
      type: 'object',
      properties: {
        task: {
          type: 'string',
          minLength: 1,
          description: 'What to do, with every fact that it needs. The agent cannot see this conversation.',
        },
      },
      required: ['task'],
      additionalProperties: false,
    },
    outputSchema: resultSchema,
    execute({ task }, context) {
      const attempt = run(task, context);
      const key = context.idempotencyKey;
      attempts.set(key, attempt);
      return attempt.finally(() => attempts.get(key) === attempt && attempts.delete(key));
    },
    async reconcile(_args, context) {
      if (!hasTask(context)) return { status: 'unknown' };
      await (await open(context)).find();
      return { status: 'in-progress' };
    },
    async cancel(_args, context) {
      const attempt = attempts.get(context.idempotencyKey)?.catch((error) => error);
      if (attempt && !hasTask(context)) {
        if ((await unlessAborted(attempt, context.signal)) instanceof ToolError)
          return { status: 'not-done' };
        // The task's id has come. Storing it has this function called again.
        if (hasTask(context)) return undefined;
      }
      return (await open(context)).cancel();
    },
  };
}
