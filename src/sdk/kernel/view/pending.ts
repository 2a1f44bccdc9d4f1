import type { ApprovalItem, Pending } from '../../api/session-state.js';
import { isObject } from '../../base/json.js';
import { alterationsBehind, iterationOf } from '../../features/corrections/alterations.js';
import { viewPlan } from '../../features/plans/plan-kind.js';
import { queueWith } from '../../features/plans/steps.js';
import { isSettled, isUnticked } from '../decide/schedule.js';
import type { Call, Question } from '../fold/call.js';
import type { Conversation, Run } from '../fold/conversation.js';
import { activeRun, callsAskedAbout, callsOf, openQuestions } from '../fold/queries.js';
import { ownCopy } from './own-copy.js';
import { summaryOf, unreachedWrites } from './receipt.js';
import { viewCall } from './view.js';

type Asked = Question | NonNullable<Question['items']>[number];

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
    return {
      ...item,
      kind,
      plan,
      choices: run.savedTask ? ['approve', 'deny'] : ['approve', 'change', 'deny'],
    };
  }
  if (kind === 'question') {
    const { question: text, choices } = isObject(args) ? args : { question: '', choices: [] };
    const asker = first.kind === 'tool' && first.isPaused && { from: title };
    return { ...item, kind, ...asker, question: String(text), choices: [choices ?? []].flat().map(String) };
  }
  const call = { ...item, callId, tool: first.tool, title, args: ownCopy(args), summary };
  if (kind === 'unknown-outcome') {
    const onPage = first.kind === 'tool' && first.actsOnPage && { actsOnPage: true };
    return { ...call, ...onPage, kind, choices: ['happened', 'run-again', 'skip'] };
  }
  const visitorChanges = kind === 'approval' ? visitorChangesOf(run, question) : [];
  const approval = {
    ...call,
    items: (question.items ?? [question]).map((asked) => approvalItem(run, question, asked)),
    ...(visitorChanges.length && { visitorChanges }),
    cautions: [...cautions],
    alsoStops: alsoStops(run, first, question),
    ...(expiresAt && { expiresAt }),
  };
  if (kind === 'outside-approval') return { ...approval, kind, choices: ['withdraw'] };
  const always = question.mayRemember ? (['approve-always'] as const) : [];
  return { ...approval, kind, choices: ['approve', ...always, 'deny'] };
}

function approvalItem(
  run: Run,
  question: Question,
  { call: callId, args, changes, cautions, title = question.title, summary = title }: Asked,
): ApprovalItem {
  const call = run.calls.get(callId) ?? (run.calls.get(question.call) as Call);
  const { tool, origin } = call;
  const { editable, canUndo, actsOnPage } = question.tools?.find((offer) => offer.tool === tool) ?? {};
  const item: ApprovalItem = { callId, tool, title, args: ownCopy(args), summary };
  const iteration = iterationOf(call);
  if (origin) item.origin = origin;
  if (changes) item.changes = ownCopy(changes);
  if (cautions && question.items) item.cautions = [...cautions];
  // A write that has begun must go on with the arguments that its key stands for.
  if (editable && question.kind === 'approval' && !call.attempt)
    item.editable = ownCopy(editable) as ApprovalItem['editable'];
  // A workflow's approval step stands for the write after it.
  if (!call.writes && !(call.kind === 'tool' && call.summary)) item.onlyReads = true;
  if (canUndo) item.canUndo = true;
  if (actsOnPage) item.actsOnPage = true;
  if (iteration) item.iteration = iteration;
  return item;
}

/** Finding them may compare every row with every other, so it is done once for each card. */
const alterations = new WeakMap<Question, Set<Call>>();

function visitorChangesOf(run: Run, question: Question) {
  const altered =
    alterations.get(question) ??
    new Set(callsAskedAbout(run, question).flatMap((call) => alterationsBehind(run, call)));
  alterations.set(question, altered);
  return [...altered].map((call) =>
    isUnticked(call)
      ? { kind: 'removed' as const, summary: summaryOf(call) }
      : { kind: 'corrected' as const, summary: summaryOf(call), was: call.correction?.was },
  );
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
