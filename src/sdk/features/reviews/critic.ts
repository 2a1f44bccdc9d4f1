import type { Ending } from '../../format/events.js';
import { limitEnding } from '../../kernel/decide/limits.js';
import { reviewCalls } from '../../kernel/fold/queries.js';
import { critiqueOf } from '../tasks/task-kind.js';
import { evidence, type Review, type Verdict } from './review.js';

const properties = { feedback: { type: 'string' }, verdict: { enum: ['pass', 'fail'] } };
const output = { type: 'object', properties, required: ['feedback', 'verdict'] };

/** Has a model check the answer against the results. One that fails is sent back, up to `limits.rounds` times. */
export function criticise(review: Review, ending: Ending): Verdict {
  const { context, run, mayAsk, taskOf } = review;
  if (!run.usage.toolCalls && !run.earlier.usage.toolCalls) return { type: 'end', ending };
  if (mayAsk && !taskOf('critic')) {
    const prompt = `${evidence(review)}\nAnswer: ${run.text}\n\nDoes the answer meet the request and agree with the results? Reply with only JSON: {"feedback": "<one sentence>", "verdict": "<pass or fail>"}`;
    return { type: 'ask', task: { role: 'critic', prompt, output } };
  }
  const critique = critiqueOf(taskOf('critic'));
  if (!critique || critique.passed) return { type: 'end', ending };

  const { limits } = context.settings();
  const failures = reviewCalls(run, run.earlier.calls).filter((call) => critiqueOf(call)?.passed === false);
  if (failures.length < limits.rounds) {
    const problem = `A reviewer rejected that answer: ${critique.feedback}\nMend it, with more tool calls if they are needed, and give the whole answer again. Do not mention the reviewer.`;
    return { type: 'reject', problem };
  }
  const text = `${run.text}\n\nThis answer did not pass its check: ${critique.feedback}`;
  return { type: 'end', ending: { ...limitEnding(run, 'rounds', limits), text, modelText: run.text } };
}
