import type { Fields } from '../../sdk/base/expectations.js';
import { AgentError } from '../../sdk/index.js';
import { problemWith } from './option-rules.js';

export function checkOption(holds: unknown, message: string): asserts holds {
  if (!holds) throw new AgentError('invalid_option', message);
}

/** Throws `invalid_option` for an option that is unknown, missing or wrong. */
export function checkOptions(given: unknown, known: Fields, path = 'options'): void {
  const problem = problemWith(path, given, known);
  checkOption(!problem, String(problem));
}

/** Imports an optional peer dependency when it is first needed, so that importing an entry never throws. */
export async function loadPeer<Module>(name: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    const message = `Could not load ${name}. Install it beside agent-chat or, with a script tag, serve all of dist/browser.`;
    throw new AgentError('missing_dependency', message, { cause });
  }
}
