import type { Limits } from '../../api/limits.js';
import type { Ending, RunDraft } from '../../format/events.js';

/** The settings that deciding needs. */
export interface RunSettings {
  limits: Limits;
  reviewPlans?: boolean;
  critic?: boolean;
  factCheck?: boolean;
  roles?: { summariser?: object };
}

/** An effect for the loop to start. */
export interface Action {
  /** `tool` sends a call through the gate. `perform` is the `perform` of the call's kind. */
  type: 'model' | 'tool' | 'perform' | 'deliver' | 'navigate' | 'review';
  /** That of the thread, the call, the question or the run. */
  id: string;
  /** For `perform`, where a kind has several things to do. */
  step?: string;
  /** For `review`. */
  ending?: Ending;
}

/** What a thread or a call wants next: an effect, an event that follows from the state alone, or the run's end. */
export type Move = Action | { type: 'record'; event: RunDraft } | { type: 'end'; ending: Ending };
export type Moves = Iterable<Move>;

export const record = (event: RunDraft): Move => ({ type: 'record', event });
export const end = (ending: Ending): Move => ({ type: 'end', ending });
