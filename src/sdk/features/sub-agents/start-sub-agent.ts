import type { Fault } from '../../base/errors.js';
import { until } from '../../base/waiting.js';
import type { RunDraft } from '../../format/events.js';
import { readTaskOutput } from '../../kernel/decide/decide.js';
import type { Call } from '../../kernel/fold/call.js';
import { askOwner, type ValidCall } from '../../kernel/gate/validate-call.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { ModelError } from '../../model/model-error.js';
import type { SubAgent } from '../../tools/definition.js';
import { describeIssues } from '../../tools/json-schema.js';
import type { RegisteredTool } from '../../tools/registry.js';

/** The event that starts a sub-agent whose call has passed the gate. It holds all that deciding will need. */
export function subAgentStarted({ call, tool, args }: ValidCall, cautions?: string[]): RunDraft {
  const { subAgent, timeoutMs } = tool.definition;
  return {
    type: 'sub-agent-started',
    ...{ call: call.id, args, cautions, title: tool.title },
    own: tool.own.map(({ name }) => name),
    output: tool.output?.json,
    timeoutMs: Number.isFinite(timeoutMs) ? timeoutMs : undefined,
    maxReplies: subAgent?.maxReplies,
    // Only the model's own call can be answered with an id. What follows a step needs its result.
    background: (subAgent?.background && !!call.wire) || undefined,
  };
}

/** Why a sub-agent cannot start from this call, if it cannot. */
export function cannotStart(context: RunContext, call: Call, tool: RegisteredTool): Fault | undefined {
  const { depth } = context.settings().limits;
  if (Number(context.run().threads.get(call.thread)?.depth) >= depth)
    return { code: 'limit_depth', message: `Not run: child runs may nest only ${depth} deep.` };
  const missing = context.tools.missingFor(tool).join(', ');
  const message = `${call.tool} needs tools that are not registered on this page: ${missing}.`;
  return missing ? { code: 'tool_unavailable', message } : undefined;
}

/** The definition of a sub-agent that has started. After a reload, the page gets a bounded time to register it. */
export async function waitForSubAgent(context: RunContext, address: string): Promise<SubAgent | undefined> {
  const { tools, settings, signal } = context;
  const timeoutMs = settings().recovery.toolWaitMs;
  await until(() => tools.isReady(address), tools.changes.subscribe, { timeoutMs, signal });
  return tools.runnable(address)?.definition.subAgent;
}

const outageCodes =
  /^(unauthorized|forbidden|headers_failed|unexpected_request)$|budget|quota|auth_failed|rate_limited/;

/** Whether a model's error would have hit any request, so that Retry may get past it. */
export function isOutage(cause: unknown, { code }: Fault): boolean {
  if (code === 'empty_reply') return false;
  return outageCodes.test(code) || (cause instanceof ModelError && cause.isTransient);
}

/** Why a child thread's answer breaks the site owner's schema where JSON Schema cannot tell, as with a zod refinement. */
export async function refinementProblem(
  context: RunContext,
  thread: string,
  text: string,
): Promise<string | undefined> {
  const { calls } = context.run();
  const call = calls.get(thread);
  const owner = context.tools.runnable((calls.get(call?.parent) ?? call)?.address ?? '');
  const step = owner?.steps.find(({ name }) => name === call?.tool);
  const schema = call?.kind === 'sub-agent' ? context.tools.runnable(call.address)?.output : step?.output;
  const read = schema && readTaskOutput(text, schema.json);
  if (!read || 'problem' in read) return undefined;
  const { issues } = await askOwner(context, () => schema.check(read.value));
  return issues.length ? `The output does not fit its schema: ${describeIssues(issues)}.` : undefined;
}
