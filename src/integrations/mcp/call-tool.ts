import type { Client, Progress } from '@modelcontextprotocol/client';
import { isSameJson } from '../../sdk/base/json.js';
import { type Effect, type Json, type ToolContext, ToolError } from '../../sdk/index.js';
import type { OfferedTool } from '../shared/import-options.js';
import { type ContentResult, errorTextOf, readContent } from '../shared/tool-content.js';
import type { Connection } from './connection.js';
import { answerForms } from './elicitation.js';
import { describeFault, faultOf, isHeaderMismatch, ServerFault } from './faults.js';
import type { McpSettings } from './options.js';
import { parameterHeaders } from './parameter-headers.js';

const maxRounds = 8;
/** The engine times a call and aborts its signal, so the library's own timer is put out of the way. */
const longestTimerMs = 2 ** 31 - 1;

interface RemoteTool {
  connection: Connection;
  settings: McpSettings;
  offered: OfferedTool;
  effect: Effect;
}

/** A call that the server has paused to ask for input. It is kept in the tool's memory, to outlast a reload. */
type Interruption = {
  requests: Record<string, Json>;
  state?: string;
  round: number;
  /** How many of the visitor's answers belong to earlier rounds. */
  answered: number;
};

type Answer = ContentResult & {
  resultType?: string;
  inputRequests?: Record<string, Json>;
  requestState?: string;
};

export async function callTool(
  tool: RemoteTool,
  args: Record<string, unknown>,
  context: ToolContext,
): Promise<unknown> {
  const { memory, idempotencyKey, answers } = context;
  let interruption = memory.get(idempotencyKey) as Interruption | undefined;
  try {
    for (;;) {
      const forms = interruption && answerForms(interruption.requests, answers.slice(interruption.answered));
      if (forms && 'question' in forms) {
        await memory.set(idempotencyKey, interruption).catch(() => {
          throw new ServerFault('asked for more input than can be stored');
        });
        return context.ask(forms.question.text, forms.question.choices);
      }
      const more = interruption && { inputResponses: forms?.responses, requestState: interruption.state };
      const answer = await sendWithHeaders(tool, { arguments: args, ...more }, context);
      if (answer.resultType !== 'input_required') {
        if (memory.get(idempotencyKey)) await memory.set(idempotencyKey, undefined).catch(() => {});
        if (answer.isError) throw new ServerFault(`reported an error: ${errorTextOf(answer)}`, 'reported');
        return readContent(answer, context, tool.offered.outputSchema);
      }
      interruption = interruptionOf(answer, (interruption?.round ?? 0) + 1, answers.length);
    }
  } catch (error) {
    throw toolFailure(tool, faultOf(error), !!interruption);
  }
}

function interruptionOf(
  { inputRequests: requests = {}, requestState }: Answer,
  round: number,
  answered: number,
): Interruption {
  if (round > maxRounds) throw new ServerFault(`asked for more input over ${maxRounds} times`);
  if (Object.values(requests).some((request) => Object(request).method !== 'elicitation/create'))
    throw new ServerFault('asked for a model or for files, which this client does not offer');
  return { requests, round, answered, ...(requestState !== undefined && { state: requestState }) };
}

/**
 * A header mismatch is refused before the tool runs, so the call can be sent again if the server now asks for
 * other headers.
 */
async function sendWithHeaders(
  tool: RemoteTool,
  params: { arguments: object },
  context: ToolContext,
): Promise<Answer> {
  const { connection, offered } = tool;
  const attempt = async (headers: Record<string, string>): Promise<Answer> => {
    if (await connection.allowsHeaders(headers, context.signal)) return send(tool, params, headers, context);
    return send(tool, params, {}, context).catch((error) => {
      if (!isHeaderMismatch(error)) throw error;
      throw new ServerFault(
        `needs headers that its CORS does not allow: ${Object.keys(headers).join(', ')}`,
        'refused',
      );
    });
  };
  const headers = parameterHeaders(offered.inputSchema, params.arguments);
  return attempt(headers).catch(async (error) => {
    if (!isHeaderMismatch(error)) throw error;
    const current = await connection
      .listAgain()
      .then((tools) =>
        parameterHeaders(tools.find((each) => each?.name === offered.name)?.inputSchema, params.arguments),
      )
      .catch(() => headers);
    if (isSameJson(current, headers)) throw error;
    return attempt(current);
  });
}

/** A write goes out once. Anything else is sent again if its session had ended or its token had expired. */
async function send(
  { connection, settings, offered, effect }: RemoteTool,
  params: object,
  headers: Record<string, string>,
  context: ToolContext,
): Promise<Answer> {
  const { name } = offered;
  const call = (client: Client): Promise<Answer> =>
    client.callTool(
      { name, ...params, _meta: { 'agent-chat/idempotency-key': context.idempotencyKey } },
      {
        headers,
        signal: context.signal,
        timeout: longestTimerMs,
        allowInputRequired: true,
        // Given this, the library neither sends the call again nor throws away a result that breaks its schema.
        toolDefinition: { name, inputSchema: { type: 'object' } },
        onprogress: (progress) => context.progress(progressText(progress)),
      },
    );
  if (effect !== 'write') {
    return connection.withReconnect(call).catch((error) => {
      if (faultOf(error).status !== 401 || typeof settings.headers !== 'function') throw error;
      return connection.withReconnect(call);
    });
  }
  const client = await connection.pingedClient(context.signal).catch((error) => {
    const { message, status } = faultOf(error);
    throw new ServerFault(message, 'refused', status ?? 0);
  });
  return call(client);
}

function progressText({ message, progress, total }: Progress): string {
  return message || (total ? `${Math.round((100 * progress) / total)}%` : String(progress));
}

/** Servers report a tool that threw halfway just as they do one that declined, so that alone proves nothing. */
function toolFailure({ settings, effect }: RemoteTool, fault: ServerFault, hadBegun: boolean): Error {
  const message = describeFault(settings.origin, fault);
  const didNothing =
    fault.kind === 'reported'
      ? effect === 'read' || settings.trustErrors
      : fault.kind === 'refused' && !hadBegun;
  const { status } = fault;
  const isTransient = status !== undefined && (status === 0 || status === 429 || status >= 500);
  return didNothing ? new ToolError(message, { retryable: isTransient }) : new Error(message);
}
