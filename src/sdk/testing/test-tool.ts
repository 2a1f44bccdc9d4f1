import type { ApprovalItem, CallOutcome, Pending } from '../api/session-state.js';
import type { Json } from '../base/json.js';
import type { Tool } from '../tools/definition.js';
import { scriptedModel } from './scripted-model.js';
import { inTestSession, type Observed, type TestOptions } from './test-session.js';

/** What came of `testTool`. */
export interface ToolTest extends Omit<CallOutcome, 'runId'>, Observed {
  /** What a model or a script would read: `result`, after the tool's `toModel`. */
  forModel?: Json;
  /** What the first approval card showed, if the call needed one. */
  card?: ApprovalItem;
}

/**
 * Calls one tool as a run would, through its schemas, the rules and its card, with no model or endpoint. Cards are
 * approved unless `answers` is given. A call that fails resolves too, with its `status` and `error`.
 */
export async function testTool(tool: Tool, args: object = {}, options: TestOptions = {}): Promise<ToolTest> {
  const defaults: TestOptions = {
    answers: ({ kind }: Pending) => (kind === 'approval' ? 'approve' : undefined),
    approver: { send() {}, check: () => ({ approved: true }), intervalMs: 0 },
    model: scriptedModel(() => {
      throw new Error('this tool asks a model, so give testTool a scriptedModel as `model`');
    }),
  };
  const tools = [...(options.tools ?? []), tool];
  const test = await inTestSession({ ...defaults, ...options, tools }, async (session) => {
    const { runId: _, result: forModel, ...outcome } = await session.callTool(tool.name, args);
    const [part] = session.state.runs[0]?.parts ?? [];
    return { ...outcome, result: part?.kind === 'call' ? part.call.result : forModel, forModel };
  });
  const [card] = test.asked.flatMap((pending) => ('items' in pending ? pending.items : []));
  return { ...test, card };
}
