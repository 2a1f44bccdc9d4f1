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

/** Something to do in the world. `id` names the thread or the call. */
export interface Action {
  type:
    | 'model'
    | 'plan'
    | 'script'
    | 'screen'
    | 'tool'
    | 'workflow'
    | 'read'
    | 'deliver'
    | 'navigate'
    | 'finish';
  id: string;
  /** For `finish`. */
  ending?: Ending;
}

export type Move = Action | { type: 'record'; event: RunDraft } | { type: 'end'; ending: Ending };
export type Moves = Iterable<Move>;

export const record = (event: RunDraft): Move => ({ type: 'record', event });
export const end = (ending: Ending): Move => ({ type: 'end', ending });
