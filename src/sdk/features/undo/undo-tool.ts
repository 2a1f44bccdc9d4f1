import type { Call } from '../../kernel/fold/call.js';
import { findRun, runIdOf } from '../../kernel/fold/queries.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { ownCopy } from '../../kernel/view/own-copy.js';
import type { Tool } from '../../tools/definition.js';
import type { RegisteredTool } from '../../tools/registry.js';

/**
 * A tool's `undo` as the tool of one call. It keeps the name and whatever says who may use the tool, so that roles
 * and rules apply. Nothing is given if the tool no longer has an `undo`.
 */
export function undoTool({ log }: RunContext, call: Call, tool: RegisteredTool): RegisteredTool | undefined {
  const { name, description, tags, allowedRoles, needsApproval, health, timeoutMs, retries, origin, undo } =
    tool.definition;
  const { undoes = '', words } = call;
  const { result, wholeResult = result } = findRun(log.state, runIdOf(undoes))?.calls.get(undoes) ?? {};
  const definition: Tool = {
    ...{ name, description, tags, allowedRoles, needsApproval, health, timeoutMs, retries, origin },
    describe: () => words?.summary ?? call.title,
    execute: (args, context) => tool.definition.undo?.(args, ownCopy(wholeResult), context),
    // What an undo returns may hold the fields that the tool keeps from models.
    ...(tool.definition.toModel && { toModel: () => null }),
  };
  return undo && { ...tool, title: call.title, effect: 'write', output: undefined, definition };
}
