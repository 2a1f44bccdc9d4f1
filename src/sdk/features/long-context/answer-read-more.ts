import type { Call } from '../../kernel/fold/call.js';
import { refusal } from '../../kernel/gate/gate.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { readMore } from './read-page.js';

/** Answers the built-in call for more of a result that the model saw shortened. */
export function answerReadMore(context: RunContext, callId: string): Promise<unknown> {
  const call = context.run().calls.get(callId) as Call;
  const page = readMore(context.log.state, call.args, context.settings().historyTokens, call.madeIn);
  return context.commit(
    'problem' in page
      ? refusal(call, { code: 'invalid_arguments', message: page.problem })
      : { type: 'call-closed', call: callId, status: 'succeeded', result: page.result },
  );
}
