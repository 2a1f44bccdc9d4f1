import { AgentError } from '../base/errors.js';
import type { Json } from '../base/json.js';
import type { WorkflowState } from './definition.js';
import { tooLargeToKeep } from './to-json.js';

// A write can be known to have happened while its result is not: the visitor or `reconcile` said so, or the result was
// too large to store. Code that took it for null could go on to pay a second time, so reading it is an error.

/** Call it for a call that succeeded. A tool that returns nothing has the result null. */
export const hasLostResult = ({ writes, result }: { writes: boolean; result?: Json }): boolean =>
  writes && (result === undefined || result === tooLargeToKeep);

export const lostResultMessage = (name: string): string =>
  `${name} did happen, but its result is not known. Do not repeat it: look up what is needed, and go on from there.`;

/** Stands for a lost result in a workflow's state, which may be stored as a step's arguments. */
export const lostMark = '[result not known]';

/** The state as the site owner's functions get it: reading a lost result throws. */
export function guardLostResults<Input>(state: WorkflowState<Input>): WorkflowState<Input> {
  const results = { ...state.results };
  for (const name of Object.keys(results).filter((name) => results[name] === lostMark)) {
    Object.defineProperty(results, name, {
      get() {
        throw new AgentError('result_lost', lostResultMessage(name));
      },
    });
  }
  return { ...state, results };
}
