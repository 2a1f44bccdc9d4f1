import type { Tool } from '../../sdk/index.js';
import type { AgentChat } from '../../widget/index.js';
import { Live } from './live.js';

/** Keeps an element's tools in step with a list that each render writes anew. */
export class Registrations {
  #all = new Map<string, Registration>();

  /** Registers what is new or has changed, and removes the rest. Throws if a tool is invalid. */
  update(element: AgentChat, tools: readonly Tool[]) {
    // A later tool hides an earlier one of its name, and the registry decides between origins.
    const wanted = new Map(tools.map((tool) => [`${tool.name} ${tool.origin}`, tool]));
    for (const [key, tool] of wanted) {
      const old = this.#all.get(key);
      if (old?.update(tool)) continue;
      this.#all.set(key, register(element, tool, !old));
      old?.remove();
    }
    for (const [key, registration] of this.#all) {
      if (wanted.has(key)) continue;
      this.#all.delete(key);
      registration.remove();
    }
  }

  clear() {
    for (const registration of this.#all.values()) registration.remove();
    this.#all.clear();
  }
}

interface Registration {
  /** Returns false if the tool has to be registered again. */
  update(tool: Tool): boolean;
  remove(): void;
}

function register(element: AgentChat, tool: Tool, isFirst: boolean): Registration {
  // The registry knows a shared workflow or sub-agent by its identity, so one is not copied until it proves to be inline.
  if (isFirst && (tool.workflow || tool.subAgent))
    return { update: (next) => next === tool, remove: element.registerTool(tool) };
  const live = new Live(tool);
  return { update: (next) => live.update(next), remove: element.registerTool(live.value) };
}
