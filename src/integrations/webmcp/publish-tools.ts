import { type Agent, AgentError, type CallOutcome, type Session, type ToolInfo } from '../../sdk/index.js';
import { follow, isChosen, oneAtATime } from '../shared/imported-tools.js';
import { notifyOwner, type OptionRules, rules } from '../shared/option-rules.js';
import { checkOption, checkOptions } from '../shared/set-up.js';
import {
  findModelContext,
  type OwnTool,
  type Registration,
  register,
  webMcpOrigin,
} from './model-context.js';

interface ChatElement extends EventTarget, Pick<Session, 'callTool'> {
  readonly agent: Agent;
}

/** What `publishTools` takes. */
export interface PublishOptions {
  /** The tools to publish, by name or by a test. Default: your own reads, and no write. */
  filter?: readonly string[] | ((tool: ToolInfo) => boolean);
  /** Called for a tool that the browser refused, with `tool_not_published`. Default: a console warning. */
  onError?(error: AgentError): void;
}

/** What `publishTools` gives. */
export interface Publication {
  /** False where there is no `document.modelContext`, and so nothing was published. */
  readonly supported: boolean;
  /** Takes the tools back. Calls under way carry on. */
  close(): void;
}

const known: OptionRules<PublishOptions> = { filter: rules.filter, onError: rules.callback };

/**
 * Offers an agent's tools to other agents in the browser, and keeps them in step. Each call is a run behind
 * the gate: in the conversation that the element shows or, for a bare agent, in its latest session.
 */
export async function publishTools(
  source: Agent | ChatElement,
  options: PublishOptions = {},
): Promise<Publication> {
  checkOptions(options, known);
  const { filter = ({ origin, effect }) => !origin && effect === 'read', onError } = options;
  checkOption(
    'callTool' in Object(source) || 'session' in Object(source),
    'publishTools needs an agent, or an <agent-chat> that has been defined.',
  );
  const isElement = 'callTool' in source;
  const call: Session['callTool'] = async (...request) =>
    (isElement ? source : await source.session()).callTool(...request);
  const context = findModelContext('registerTool');
  if (!context) return { supported: false, close() {} };

  const list = (): ToolInfo[] => (isElement ? source.agent : source).tools();
  const isWanted = (tool: ToolInfo): boolean => tool.origin !== webMcpOrigin && isChosen(filter, tool);
  /** Keyed by each tool's whole definition, so that only those that have changed are registered again. */
  const published = new Map<string, Registration>();
  let isClosed = false;

  const publish = async (tools: ToolInfo[]): Promise<void> => {
    const wanted = new Map(tools.map((tool) => [JSON.stringify(tool), tool]));
    for (const [said, registration] of published) {
      if (!wanted.has(said) && published.delete(said)) registration.remove();
    }
    const added = [...wanted].filter(([said]) => !published.has(said));
    await Promise.all(
      added.map(([said, tool]) => {
        const registration = register(context, gatedTool(tool, call));
        published.set(said, registration);
        return registration.done.catch((cause) => {
          const message = `${tool.name} was not published: ${Object(cause).message}`;
          if (!isClosed) notifyOwner(onError, new AgentError('tool_not_published', message, { cause }));
        });
      }),
    );
  };
  const refresh = oneAtATime(() => publish(isClosed ? [] : list().filter(isWanted)));
  const stopFollowing = follow(source, 'tools-change', refresh);
  const close = (): void => {
    isClosed = true;
    stopFollowing();
    publish([]);
  };
  await refresh().catch((error) => {
    close();
    throw error;
  });
  return { supported: true, close };
}

function gatedTool(tool: ToolInfo, call: Session['callTool']): OwnTool {
  const { name, title, description, inputSchema, outputSchema, effect, origin } = tool;
  return {
    name,
    title,
    description,
    inputSchema,
    ...(outputSchema && { outputSchema }),
    annotations: {
      readOnlyHint: effect === 'read',
      consequentialHint: effect === 'write',
      untrustedContentHint: !!origin,
    },
    execute: (args, options) =>
      call(name, args, { signal: options?.signal }).then((outcome) => answerOf(outcome, tool), answerOfError),
  };
}

/** `callTool` records nothing for these. It may reject for another cause in mid-call, as when the agent is closed. */
const refusals = /^(no_such_tool|invalid_arguments|too_many_calls)$/;

const headings = {
  failed: 'Failed',
  denied: 'Refused',
  skipped: 'Not run',
  unknown: 'It may have happened, so do not repeat it',
};

function answerOf({ status, result, error, warning }: CallOutcome, { outputSchema }: ToolInfo): unknown {
  const cause = [error, warning].flatMap((fault) => fault?.message ?? []).join(' ');
  if (status !== 'succeeded') return failure(headings[status], cause);
  return result ?? (outputSchema ? null : 'Done.');
}

function answerOfError(error: unknown): unknown {
  const { code, message } = Object(error);
  return failure(refusals.test(code) ? headings.skipped : headings.unknown, message);
}

/** The browser hides the message of a tool that throws, so a failure is a result, in MCP's shape. */
function failure(heading: string, cause = ''): unknown {
  const text = cause.startsWith(heading) ? cause : `${heading}. ${cause}`;
  return { isError: true, content: [{ type: 'text', text }] };
}
