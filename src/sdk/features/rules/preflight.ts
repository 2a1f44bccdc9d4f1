import { messageOf } from '../../base/errors.js';
import type { Call } from '../../kernel/fold/call.js';
import { allCalls } from '../../kernel/fold/queries.js';
import { checkCircuit } from '../../kernel/gate/check-circuit.js';
import { error } from '../../kernel/gate/findings.js';
import { askOwner } from '../../kernel/gate/validate-call.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import type { RegisteredTool } from '../../tools/registry.js';
import type { CheckRequest, Finding } from './rule.js';

/** Checks a tool's circuit breaker, rate limit and health. `countCalls` is how many calls are wanted. */
export async function checkReadiness(
  context: RunContext,
  tool: RegisteredTool,
  countCalls: () => number,
  step?: string,
): Promise<Finding[]> {
  const { name, definition } = tool;
  const isOfTool = (call: Call): boolean => context.tools.wasCalled(tool, call);
  const { state } = context.log;
  const now = context.log.now();
  const openCircuit = checkCircuit(context, tool, step);
  if (openCircuit.length) return openCircuit;
  const { rateLimit } = definition;
  if (rateLimit) {
    const recent = allCalls(state).filter(
      (call) => isOfTool(call) && Math.abs(now - (call.startedAt ?? -Infinity)) < rateLimit.perMs,
    );
    const calls = countCalls();
    const left = Math.max(0, rateLimit.calls - recent.length);
    const limit = `${name} allows ${rateLimit.calls} calls in ${rateLimit.perMs / 1000} s`;
    if (calls > left)
      return [error('rate_limited', `${limit}. That leaves ${left} now, and this needs ${calls}.`, step)];
  }

  try {
    if (!definition.health || (await askOwner(context, () => definition.health?.())) !== false) return [];
    return [error('tool_unhealthy', `${name} is not working at the moment.`, step)];
  } catch (cause) {
    return [error('tool_unhealthy', `${name} failed its health check: ${messageOf(cause)}`, step)];
  }
}

/** Runs the site owner's `checks` in parallel. One that throws, hangs or returns something else than findings blocks. */
export async function runOwnChecks(
  context: RunContext,
  request: Omit<CheckRequest, 'signal'>,
): Promise<Finding[]> {
  const found = (context.settings().checks ?? []).map(async (check): Promise<Finding[]> => {
    const waiting = new AbortController();
    try {
      const given =
        (await askOwner(context, () => check({ ...structuredClone(request), signal: waiting.signal }))) ?? [];
      if (!Array.isArray(given) || !given.every((finding) => typeof finding?.message === 'string')) {
        throw new Error('it must give a list of findings, each with a message.');
      }
      return given.map(({ code, severity, message, step }) => ({
        ...error(String(code || 'owner_check'), message.slice(0, 2000), step && String(step)),
        ...(severity === 'warning' && { severity }),
      }));
    } catch (cause) {
      waiting.abort();
      return [error('check_failed', `One of this site's checks failed: ${messageOf(cause)}`)];
    }
  });
  return (await Promise.all(found)).flat();
}
