import type { Pending } from '../../api/session-state.js';
import { isObject } from '../../base/json.js';
import { queueWith } from '../../features/plans/steps.js';
import { viewPlan } from '../../features/plans/view-plan.js';
import { isSettled } from '../decide/schedule.js';
import type { Call, Question } from '../fold/call.js';
import type { Conversation, Run } from '../fold/conversation.js';
import { activeRun, callsOf, openQuestions } from '../fold/queries.js';
import { ownCopy } from './own-copy.js';
import { summaryOf, unreachedWrites } from './receipt.js';
import { viewCall } from './view.js';

/** Every wait for a person. A run whose turn it is not can only be waiting for an outside approver. */
export function pendingOf(conversation: Conversation): Pending[] {
  const active = activeRun(conversation);
  return conversation.unfinished.flatMap((run): Pending[] => {
    if (!run.pause) return openQuestions(run).map((question) => itemOf(run, question));
    return run === active
      ? [{ ...run.pause, runId: run.id, kind: 'resume', choices: ['resume', 'discard'] }]
      : [];
  });
}

function itemOf(run: Run, question: Question): Pending {
  const { id, kind, call: callId, title, args, summary = title, cautions = [], expiresAt } = question;
  const first = run.calls.get(callId) as Call;
  const agent = run.threads.get(first.thread)?.agent;
  const item = { id, runId: run.id, ...(agent && { subAgent: agent.title }) };
  if (kind === 'plan-review') {
    const plan = viewPlan(run, (first.kind === 'plan' && first.accepted?.id) || callId, viewCall);
    return { ...item, kind, plan, choices: ['approve', 'change', 'deny'] };
  }
  if (kind === 'question') {
    const { question: text, choices } = isObject(args) ? args : { question: '', choices: [] };
    const asker = first.kind === 'tool' && first.isPaused && { from: title };
    return { ...item, kind, ...asker, question: String(text), choices: [choices ?? []].flat().map(String) };
  }
  const call = { ...item, callId, tool: first.tool, title, args: ownCopy(args), summary };
  if (kind === 'unknown-outcome') return { ...call, kind, choices: ['happened', 'run-again', 'skip'] };
  const items = (question.items ?? [{ call: callId, args, summary, title }]).map((asked) => {
    const { tool, origin } = run.calls.get(asked.call) ?? first;
    const { args, summary } = asked;
    return {
      callId: asked.call,
      tool,
      title: asked.title ?? title,
      ...(origin && { origin }),
      args: ownCopy(args),
      summary,
    };
  });
  const approval = {
    ...call,
    items,
    cautions: [...cautions],
    alsoStops: alsoStops(run, first, question),
    ...(expiresAt && { expiresAt }),
  };
  if (kind === 'outside-approval') return { ...approval, kind, choices: ['withdraw'] };
  return {
    ...approval,
    kind,
    choices: question.mayRemember ? ['approve', 'approve-always', 'deny'] : ['approve', 'deny'],
  };
}

/** A refusal ends the call's script, or blocks the later writes of its reply. An approval step may be optional. */
function alsoStops(run: Run, first: Call, question: Question): string[] {
  if (first.kind === 'tool' && first.summary) return [];
  const call = run.calls.get(first.parent) ?? first;
  const others = callsOf(run, queueWith(run, call)).filter(
    (other) => other.writes && other.kind !== 'plan' && other.id !== call.id && other.question !== question,
  );
  const waiting = others.filter((other) => !isSettled(other) && !other.attempt);
  const later = call.plan ? unreachedWrites(run, call.plan) : [];
  return [...waiting.map(summaryOf), ...later.map(({ title }) => title)];
}
