import type { Session } from '../api/agent.js';
import { createAgent } from '../api/create-agent.js';
import type { AgentOptions } from '../api/options.js';
import type { Answer, Pending } from '../api/session-state.js';
import type { Json } from '../base/json.js';
import { randomId } from '../base/random-id.js';
import { memoryJournal } from '../journal/memory-journal.js';

/** One answer for every card and question, a list of answers in order, or a function that gives each. */
type TestAnswers =
  Answer | readonly Answer[] | ((pending: Pending) => Answer | undefined | Promise<Answer | undefined>);

/** Any options of `createAgent`, and what the visitor answers. */
export interface TestOptions extends AgentOptions {
  /** Answers to cards and questions, such as `'approve'` or `['approve', 'deny']`. One that is missing is an error. */
  answers?: TestAnswers;
}

/** What a test's session did on the way to its outcome. */
export interface Observed {
  /** Every card and question that the visitor was shown. */
  asked: Pending[];
  /** Each attempt at a tool, in the order that they ended. `result` is whole, whatever `toModel` gives. */
  calls: { tool: string; args: Json; status: string; result?: Json }[];
  /** The addresses that tools navigated to. */
  opened: string[];
}

/** Does `work` in a session of its own, in memory, and answers for the visitor. Rejects if it cannot answer. */
export async function inTestSession<Outcome>(
  { answers = [], ...options }: TestOptions,
  work: (session: Session) => Promise<Outcome>,
): Promise<Outcome & Observed> {
  const observed: Observed = { asked: [], calls: [], opened: [] };
  const agent = createAgent({
    name: randomId(),
    journal: memoryJournal(),
    ...options,
    // No page is going to register more tools, and no server needs time to recover.
    recovery: { toolWaitMs: 0, backoffMs: 0, ...options.recovery },
    navigate(url) {
      observed.opened.push(url);
      return options.navigate?.(url) ?? true;
    },
  });
  agent.on('tool-end', ({ tool, args, status, result }) =>
    observed.calls.push({ tool, args, status, result }),
  );
  try {
    const session = await agent.session();
    const outcome = await Promise.race([answerAll(session, answers, observed.asked), work(session)]);
    return { ...outcome, ...observed };
  } finally {
    agent.close();
  }
}

/** Never resolves. An outside approval is left to the `approver` option. */
function answerAll(session: Session, answers: TestAnswers, asked: Pending[]): Promise<never> {
  const left = Array.isArray(answers) ? [...answers] : undefined;
  async function answer(pending: Pending): Promise<void> {
    const given = typeof answers === 'function' ? await answers(pending) : left ? left.shift() : answers;
    if (given === undefined) {
      const about = 'summary' in pending ? pending.summary : 'question' in pending ? pending.question : '';
      throw new Error(
        `The run waits for the visitor (${pending.kind}: ${about}). Give an answer in \`answers\`.`,
      );
    }
    await session.respond(pending.id, given);
  }
  return new Promise((_, reject) => {
    session.subscribe((state) => {
      for (const pending of state.pending) {
        if (asked.some(({ id }) => id === pending.id)) continue;
        asked.push(pending);
        if (pending.kind !== 'outside-approval') answer(pending).catch(reject);
      }
    });
  });
}
