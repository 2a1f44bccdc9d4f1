import { AgentError } from '../../sdk/index.js';

/** Imports an optional peer dependency when it is first needed, so that importing an entry never throws. */
export async function loadPeer<Module>(name: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (cause) {
    const message = `Could not load ${name}. Install it beside agent-chat or, with a script tag, serve all of dist/browser.`;
    throw new AgentError('missing_dependency', message, { cause });
  }
}
