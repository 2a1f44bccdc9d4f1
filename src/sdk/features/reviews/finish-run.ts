import type { Figure } from '../../api/session-state.js';
import { isObject } from '../../base/json.js';
import type { Ending, RunDraft, Task } from '../../format/events.js';
import { timeLeft } from '../../kernel/decide/decide.js';
import { limitEnding } from '../../kernel/decide/limit-ending.js';
import { cutAnswer } from '../../kernel/decide/thread-moves.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { critiqueOf, fixedTaskOf, nextCallId, sideTasks } from '../../kernel/fold/queries.js';
import { factChecker } from '../../kernel/loop/lazy-parts.js';
import type { RunContext } from '../../kernel/loop/runtime.js';
import { readPageContext } from '../../kernel/turn/page-context.js';
import { calendarOf } from '../../kernel/turn/prompt/calendar.js';
import { sourcesIn } from './fact-check/fact-sources.js';
import { answerRejected, criticTask, summariserTask, verifierTask } from './review-prompts.js';

/**
 * Looks over an ending: the critic and the fact check for an answer, the summariser at a limit. Each
 * pass adds one side task, sends the answer back, or ends the run. A task that cannot fit is left out.
 */
export async function finishRun(context: RunContext, _id: string, ending?: Ending): Promise<unknown> {
  const run = context.run();
  const { limits, critic, factCheck, roles, historyTokens: room } = context.settings();
  const { usage } = run;
  const hasRoom =
    usage.modelCalls < limits.modelCalls &&
    usage.tokens < limits.tokens &&
    timeLeft(run, limits, context.log.now()) > 0;
  const reply = `${run.id}:${run.threads.get(run.id)?.turns.length}`;
  const earlier = sideTasks(run, run.earlier.calls);
  const made = (role: Task['role']): Call | undefined =>
    earlier.find((call) => call.reply === reply && fixedTaskOf(call)?.role === role);
  const add = (task: Task): Promise<unknown> => context.commit((now) => sideTask(now, task));
  const end = (final: Ending): Promise<unknown> =>
    context.commit({ type: 'run-ended', driver: run.driver, ...final });

  let final = ending as Ending;
  const isCut = final.reason === cutAnswer;
  if (final.status === 'limited' && !isCut) {
    if (hasRoom && run.calls.size && !made('summariser')) return add(summariserTask(run, room));
    const summary = made('summariser')?.result;
    // The reason stays in our own words.
    return end(
      summary
        ? { ...final, text: `${final.text?.split('\n')[0]}\n\n${summary}`, modelText: String(summary) }
        : final,
    );
  }

  if (critic && !isCut && usage.toolCalls + run.earlier.usage.toolCalls > 0) {
    if (hasRoom && !made('critic')) return add(criticTask(run, room));
    const critique = critiqueOf(made('critic'));
    if (critique && !critique.passed) {
      const rounds = earlier.filter((call) => critiqueOf(call)?.passed === false).length;
      if (rounds < limits.rounds)
        return context.commit({
          type: 'reply-rejected',
          thread: run.id,
          problem: answerRejected(critique.feedback),
        });
      const limited = limitEnding(run, 'rounds', limits);
      final = {
        ...limited,
        text: `${run.text}\n\nThis answer did not pass its check: ${critique.feedback}`,
        modelText: run.text,
      };
    }
  }
  if (!factCheck) return end(final);

  const figures = await untraced(context);
  if (figures.length && roles?.verifier && hasRoom && !made('verifier'))
    return add(verifierTask(run, figures, room));
  const verdict = made('verifier')?.result;
  // A model may give back 4600 for "4,600".
  const bare = (figure: unknown): string => String(figure).replaceAll(',', '');
  const supported = isObject(verdict) ? [verdict.supported].flat().map(bare) : [];
  return end({ ...final, unverifiedFigures: figures.filter(({ text }) => !supported.includes(bare(text))) });
}

function sideTask(run: Run, task: Task): RunDraft {
  const added = {
    id: nextCallId(run, 0),
    tool: '',
    title: task.role,
    args: {},
    writes: false,
    exclusive: true,
    task,
  };
  return { type: 'call-added', added: { ...added, kind: 'task' } };
}

async function untraced(context: RunContext): Promise<Figure[]> {
  const settings = context.settings();
  const { untracedFigures } = await factChecker.load();
  const { runs } = context.log.state;
  const sources = runs.slice(-50).flatMap((run) => sourcesIn(run, runs.slice(0, runs.indexOf(run) + 1)));
  const page = await readPageContext(settings, context.signal);
  return untracedFigures(context.run().text, [
    ...sources,
    page,
    settings.instructions ?? '',
    calendarOf(Date.now(), settings.timeZone),
  ]);
}
