import { LazyPart } from '../../base/lazy-part.js';
import type { CallKind } from '../../kernel/call-kind.js';
import { giveUp } from '../../kernel/decide/limits.js';
import { threadOf } from '../../kernel/fold/queries.js';
import { planEvents } from './apply-plan-event.js';
import { planMoves } from './plan-moves.js';
import { planTools } from './plan-tools.js';
import { reportPlan } from './report-plan.js';
import { costsRound, isAccepted, type PlanCall } from './steps.js';
import { viewPlan } from './view-plan.js';

export const planRunner = new LazyPart('plans', () => import('./run-plans.js'));

/** A script that a model wrote. Its calls are ordinary calls, and what it returns is this call's result. */
export const planKind: CallKind<PlanCall> = {
  builtIn: { tools: planTools, isOffered: ({ mayPlan }) => mayPlan, writes: true, exclusive: true },
  apply: planEvents,
  overLimit(run, call, limits) {
    const thread = threadOf(run, call);
    const isOver = thread.rounds >= limits.rounds && costsRound(run, call);
    return isOver ? giveUp(run, thread, 'rounds', limits) : undefined;
  },
  moves: planMoves,
  perform: planRunner,
  // A revision is shown inside the plan that it revises.
  part: (run, { id, accepted }, { viewCall }) =>
    accepted?.id === id ? { kind: 'plan', plan: viewPlan(run, id, viewCall) } : undefined,
  report: (run, call, room) => (isAccepted(call) ? reportPlan(run, call, room) : undefined),
};
