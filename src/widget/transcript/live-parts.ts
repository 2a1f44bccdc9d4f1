import type { RunPart, RunState, StepState, StreamingReply } from '../../sdk/index.js';

type Preview = NonNullable<StreamingReply['plan']>;

/** A plan that is being written, or being added to, has `drafts` after its real steps. */
export type LivePart = RunPart & { drafts?: readonly StepState[] };

/**
 * A run's parts, with the reply that is streaming in the places that it will have once it is recorded.
 * The same elements then show both, so nothing jumps and what the visitor opened stays open.
 */
export class LiveParts {
  #held?: { preview: Preview; work: number };

  of(run: RunState, streaming?: StreamingReply): readonly LivePart[] {
    const work = countWork(run);
    // The preview is held while the finished plan is checked, when nothing streams.
    if (streaming?.plan) this.#held = { preview: streaming.plan, work };
    else if (streaming || run.retry || run.status !== 'running' || work !== this.#held?.work)
      this.#held = undefined;

    const parts: LivePart[] = [...run.parts];
    if (streaming?.reasoning) parts.push({ kind: 'reasoning', text: streaming.reasoning });
    if (streaming?.plan && streaming.text.trim()) parts.push({ kind: 'text', text: streaming.text });
    if (!this.#held) return parts;

    const { goal, steps } = this.#held.preview;
    const earlier = parts.findLast((part) => part.kind === 'plan');
    const revision = earlier?.plan.scripts.length ?? 0;
    const drafts = steps.map(({ title }) => ({ ...blankStep, title, revision }));
    return earlier
      ? parts.map((part) => (part === earlier ? { ...part, drafts } : part))
      : [
          ...parts,
          { kind: 'plan', plan: { id: '', goal, scripts: [], steps: [], done: 0, total: 0 }, drafts },
        ];
  }

  /** Whether the last result of `of` had a plan that is being written. */
  get isPlanning(): boolean {
    return Boolean(this.#held);
  }
}

const blankStep = {
  id: '',
  status: 'pending' as const,
  cautions: [],
  calls: [],
  forEach: false,
  removable: false,
  abandoned: false,
};

/** Grows when a plan's script or a call is recorded, which is when a held preview has been replaced. */
function countWork({ parts }: RunState): number {
  const sizeOf = (part: RunPart) =>
    part.kind === 'plan'
      ? part.plan.scripts.length
      : Number(part.kind !== 'text' && part.kind !== 'reasoning');
  return parts.reduce((sum, part) => sum + sizeOf(part), 0);
}
