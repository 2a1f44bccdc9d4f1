import type { Ending } from '../../format/events.js';
import { cutAnswer } from '../../kernel/decide/decide.js';
import { timeLeft } from '../../kernel/decide/limits.js';
import type { Action } from '../../kernel/decide/schedule.js';
import { fixedTaskOf, latestReply, nextCallId, reviewCalls } from '../../kernel/fold/queries.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { criticise } from './critic.js';
import { checkFacts } from './fact-check/check-facts.js';
import type { Review, Verdict } from './review.js';
import { summarise } from './summariser.js';

/** Reviews a run's ending, and records the verdict. After a reviewer's task the loop comes here again. */
export async function perform(context: RunContext, { ending }: Action): Promise<unknown> {
  const run = context.run();
  const { limits } = context.settings();
  const { modelCalls, tokens } = run.usage;
  const mayAsk =
    modelCalls < limits.modelCalls && tokens < limits.tokens && timeLeft(run, limits, context.log.now()) > 0;
  const tasks = reviewCalls(run, run.earlier.calls).filter(({ reply }) => reply === latestReply(run));
  const taskOf: Review['taskOf'] = (role) => tasks.find((call) => fixedTaskOf(call)?.role === role);

  const verdict = await verdictOn({ context, run, mayAsk, taskOf }, ending as Ending);
  if (verdict.type === 'end')
    return context.commit({ type: 'run-ended', driver: run.driver, ...verdict.ending });
  if (verdict.type === 'reject')
    return context.commit({ type: 'reply-rejected', thread: run.id, problem: verdict.problem });
  const { task } = verdict;
  const call = {
    kind: 'task',
    tool: '',
    title: task.role,
    args: {},
    writes: false,
    exclusive: true,
    task,
  } as const;
  return context.commit((now) => ({ type: 'call-added', added: { id: nextCallId(now, 0), ...call } }));
}

/** A run that reached a limit goes to the summariser. An answer goes to the critic, and then to the fact check. */
async function verdictOn(review: Review, ending: Ending): Promise<Verdict> {
  const { critic, factCheck } = review.context.settings();
  const isCut = ending.reason === cutAnswer;
  if (ending.status === 'limited' && !isCut) return summarise(review, ending);
  const verdict: Verdict = critic && !isCut ? criticise(review, ending) : { type: 'end', ending };
  return verdict.type === 'end' && factCheck ? checkFacts(review, verdict.ending) : verdict;
}
