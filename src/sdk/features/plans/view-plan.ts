import type { PlanState, StepState } from '../../api/session-state.js';
import type { Viewer } from '../../kernel/call-kind.js';
import { isSettled } from '../../kernel/decide/schedule.js';
import type { Call } from '../../kernel/fold/call.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { notes } from '../../kernel/fold/notes.js';
import { withInnerCalls } from '../../kernel/fold/queries.js';
import { ownCopy } from '../../kernel/view/own-copy.js';
import { runningTime, workStatus } from '../../kernel/view/view-work.js';
import { acceptedCalls, isLoop, type StepProgress, stepResult, stepsOf } from './steps.js';

type ViewCall = Viewer['viewCall'];

const views = new WeakMap<Run, Map<string, PlanState>>();

/** It is made once for each version of the run, though the state, the events and the cards all ask for it. */
export function viewPlan(run: Run, id: string, viewCall: ViewCall): PlanState {
  const known = views.get(run) ?? new Map<string, PlanState>();
  const view = known.get(id) ?? makeView(run, id, viewCall);
  views.set(run, known.set(id, view));
  return view;
}

/** A plan of many calls has a version for each, and few are ever drawn. So what grows with the calls is made on first reading. */
function makeView(run: Run, id: string, viewCall: ViewCall): PlanState {
  const owners = acceptedCalls(run).filter(({ accepted }) => accepted.id === id);
  let details: Pick<PlanState, 'steps' | 'scripts'> | undefined;
  const read = (): NonNullable<typeof details> => {
    details ??= {
      steps: owners.flatMap((owner, revision) =>
        stepsOf(run, owner).map((step) => viewStep(run, step, revision, viewCall)),
      ),
      scripts: owners.map((owner) => ({
        source: owner.accepted.script?.source,
        status: workStatus(run, owner, () => [
          owner,
          ...stepsOf(run, owner).flatMap((step) => openWork(run, step)),
        ]),
        get result() {
          return ownCopy(owner.result);
        },
        error: ownCopy(owner.error),
      })),
    };
    return details;
  };
  const counted = (): StepState[] =>
    read().steps.filter(({ abandoned, error }) => !abandoned && error?.code !== notes.notNeeded.code);
  return {
    id,
    goal: owners.at(-1)?.accepted.goal ?? '',
    get scripts() {
      return read().scripts;
    },
    get steps() {
      return read().steps;
    },
    get done() {
      return counted().filter(({ status }) => status === 'succeeded').length;
    },
    get total() {
      return counted().length;
    },
  };
}

/** A step's open calls, with all that is inside them. */
function openWork(run: Run, { calls }: StepProgress): Call[] {
  return calls.flatMap((call) =>
    isSettled(call) ? [] : call.kind === 'tool' ? call : withInnerCalls(run, call),
  );
}

function viewStep(run: Run, step: StepProgress, revision: number, viewCall: ViewCall): StepState {
  const { id, title, tool, instruction, args, line, error, abandoned, calls } = step;
  const cautions = new Set(step.cautions);
  for (const call of calls) for (const caution of call.cautions ?? []) cautions.add(caution);
  return {
    id,
    title,
    tool,
    instruction,
    args: ownCopy(args),
    line,
    error: ownCopy(error),
    revision,
    abandoned,
    forEach: isLoop(step),
    removable: !!step.removable,
    cautions: [...cautions],
    status: workStatus(run, step, () => openWork(run, step)),
    calls: calls.map((call) => viewCall(run, call)),
    get result() {
      return step.status === 'succeeded' ? stepResult(step, ownCopy) : undefined;
    },
    ...runningTime(calls, isSettled(step)),
  };
}
