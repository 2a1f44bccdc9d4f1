import { viewPlan } from '../features/plans/view-plan.js';
import { isObject } from '../json.js';
import type { Call } from './call.js';
import type { Conversation, Question, Run } from './conversation.js';
import { activeRun, openQuestions } from './queries.js';
import type { Pending } from './session-state.js';
import { viewCall } from './view-parts.js';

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
  const call = { ...item, callId, tool: first.tool, title, args, summary };
  if (kind === 'unknown-outcome') return { ...call, kind, choices: ['happened', 'run-again', 'skip'] };
  const items = (question.items ?? [{ call: callId, args, summary, title }]).map((asked) => {
    const { tool, origin } = run.calls.get(asked.call) ?? first;
    const { args, summary } = asked;
    return {
      callId: asked.call,
      tool,
      title: asked.title ?? title,
      ...(origin && { origin }),
      args,
      summary,
    };
  });
  const approval = { ...call, items, cautions, alsoStops: [], ...(expiresAt && { expiresAt }) };
  if (kind === 'outside-approval') return { ...approval, kind, choices: ['withdraw'] };
  return {
    ...approval,
    kind,
    choices: question.mayRemember ? ['approve', 'approve-always', 'deny'] : ['approve', 'deny'],
  };
}
