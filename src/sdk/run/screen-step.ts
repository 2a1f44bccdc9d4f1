import type { Step } from '../state/conversation.js';
import { findTwin, outcomeFromTwin } from '../state/earlier-calls.js';
import type { RunDraft } from '../state/events.js';
import { addressOfStep, callsOf, stepOf } from '../state/queries.js';
import { type Clearance, clear, question } from './approvals.js';
import { checkCall } from './check-call.js';
import { refusal } from './gate.js';
import { pageIsReady } from './page.js';
import type { RunContext } from './runtime.js';

/**
 * Looks at a step's calls before their turn, to refuse or to ask once for them all. It grants nothing
 * but a person's approval: each call still passes the gate.
 */
export async function screenStep(context: RunContext, callId: string): Promise<unknown> {
  await pageIsReady(context);
  const step = stepOf(context.run(), { id: callId }) as Step;
  return context.commit(
    await verdictOn(context, step),
    ({ calls }) => calls.get(callId)?.status === 'pending',
  );
}

async function verdictOn(context: RunContext, step: Step): Promise<RunDraft> {
  const run = context.run();
  // A tool of another page is judged by its declaration.
  const tool = context.tools.get(addressOfStep(run, step));
  const lacking: Clearance[] = [];
  for (const call of callsOf(run, step)) {
    if (!tool || context.signal.aborted) break;
    const checked = await checkCall(context, call, tool);
    const twin = 'code' in checked ? undefined : findTwin(context.log.state, run, checked);
    const known = outcomeFromTwin(run, twin);
    if (step.writes && known && known.status !== 'succeeded')
      return { type: 'call-closed', call: call.id, ...known };
    if (twin) continue;
    const clearance = 'code' in checked ? checked : await clear(context, checked, 'ahead');
    // One bad item stops a list of writes before its first. A list of reads goes on without that item.
    if (!('code' in clearance)) lacking.push(clearance);
    else if (step.writes) return refusal(call, clearance);
  }
  for (const kind of ['approval', 'outside-approval'] as const) {
    const batch = lacking.filter(({ lacks }) => lacks === kind);
    if (batch.length) return question(context, kind, batch);
  }
  return { type: 'step-screened', call: step.call, step: step.id };
}
