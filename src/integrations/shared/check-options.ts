import { AgentError } from '../../sdk/index.js';
import { type OptionRule, problemWith } from './option-rules.js';

export function checkOption(holds: unknown, message: string): asserts holds {
  if (!holds) throw new AgentError('invalid_option', message);
}

/** Throws `invalid_option` for an option that is unknown, missing or wrong. */
export function checkOptions(given: unknown, known: Record<string, OptionRule>, path = 'options'): void {
  const problem = problemWith(path, given, known);
  checkOption(!problem, String(problem));
}
