import type { Agent, Tool } from '../../sdk/index.js';
import { callingScript, currentAddress, isOnPage, type Script } from './page-swap.js';

type Target = Pick<Agent, 'registerTool'>;

interface Registration {
  tool: Tool;
  /** The script that made it, and the address of the page at the time. */
  script?: Script;
  address?: string;
  /** The one agent that it is for, if it was registered through `agent.registerTool`. */
  only?: Target;
  /** Set while the agent has the tool. */
  undo?: () => void;
  isRemoved?: boolean;
}

/** The tools that the page has given an element. Each lasts as long as the script that registered it is on the page. */
export class ElementTools {
  #all = new Set<Registration>();
  #target?: Target;
  #observer?: MutationObserver;
  #timer?: ReturnType<typeof setTimeout>;

  add(tool: Tool, only?: Target): () => void {
    const script = callingScript(tool?.name);
    // The tools of a page that has just gone or come back must not hide this one.
    if (this.#timer || this.#observer?.takeRecords().length) this.#sync();
    const undo = (only ?? this.#target)?.registerTool(tool);
    const registration: Registration = { tool, script, address: currentAddress(), only, undo };
    if (script) {
      for (const earlier of this.#all) {
        const isRunAgain = earlier.script?.element !== script.element && earlier.script?.key === script.key;
        if (isRunAgain && earlier.tool.name === tool.name) remove(earlier);
      }
      this.#watchPage();
    }
    this.#all.add(registration);
    return () => {
      remove(registration);
      this.#all.delete(registration);
    };
  }

  /** Registers the tools with another agent, or with none. */
  moveTo(target?: Target) {
    this.#target = target;
    for (const registration of this.#all) {
      if (registration.only && registration.only !== target) remove(registration);
      else if (!registration.only) withdraw(registration);
    }
    this.#sync();
  }

  /** After a page swap, takes over the tools that a known script registered. The rest stay with the old element. */
  inherit(from: ElementTools) {
    const lasting = [...from.#all].filter(
      (registration) => registration.script && from.#all.delete(registration),
    );
    from.moveTo(undefined);
    from.#observer?.disconnect();
    for (const registration of lasting) registration.address = undefined;
    this.#all = new Set([...lasting, ...this.#all]);
    if (lasting.length) this.#watchPage();
  }

  /** Gives the agent the tools whose scripts are on the page, and no others. */
  #sync() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    for (const registration of this.#all) {
      const { script, undo, address, isRemoved } = registration;
      if (isRemoved) this.#all.delete(registration);
      else if (!script || isOnPage(script)) {
        registration.undo ??= this.#target?.registerTool(registration.tool);
      } else if (undo && address === currentAddress()) {
        // The page is the same, so a loader or a framework has tidied the script away.
        registration.script = undefined;
      } else if (script.element.type === 'module' && script.element.src) {
        // A module file does not run again when its page comes back, so its registration is kept for then.
        withdraw(registration);
      } else remove(registration);
    }
  }

  #watchPage() {
    // A swap may take the element off the page for a moment, and it is back by the next task.
    this.#observer ??= new MutationObserver(() => {
      this.#timer ??= setTimeout(() => this.#sync());
    });
    this.#observer.observe(document, { childList: true, subtree: true });
  }
}

function withdraw(registration: Registration) {
  const { undo } = registration;
  registration.undo = undefined;
  undo?.();
}

function remove(registration: Registration) {
  registration.isRemoved = true;
  withdraw(registration);
}
