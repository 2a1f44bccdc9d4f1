import type { Agent, Tool } from '../../sdk/index.js';
import { callingScript, here, isOnPage, type Script } from './page-scripts.js';

type Target = Pick<Agent, 'registerTool'>;

interface Registration {
  tool: Tool;
  /** The script that made it, and the address of the page at the time. */
  script?: Script;
  address?: string;
  /** Set if it was made on one agent, and is not for the next. */
  only?: Target;
  /** Set while the agent has the tool. */
  undo?: () => void;
  isRemoved?: boolean;
}

/** The tools that the page has given an element. Each is there for as long as the script that registered it. */
export class ElementTools {
  #all: Registration[] = [];
  #target?: Target;
  #observer?: MutationObserver;
  #timer?: ReturnType<typeof setTimeout>;

  add(tool: Tool, only?: Target): () => void {
    const script = callingScript(tool?.name);
    // The tools of a page that has just gone or come back must not hide this one.
    this.#follow();
    const undo = (only ?? this.#target)?.registerTool(tool);
    const registration: Registration = { tool, script, address: here(), only, undo };
    for (const earlier of this.#all) {
      const isRunAgain = earlier.script?.key === script?.key && earlier.script?.element !== script?.element;
      if (isRunAgain && earlier.tool.name === tool.name) remove(earlier);
    }
    this.#all.push(registration);
    if (script) this.#watchPage();
    return () => remove(registration);
  }

  /** Registers the tools with another agent, or with none. */
  moveTo(target?: Target) {
    this.#target = target;
    for (const registration of this.#all) {
      if (registration.only && registration.only !== target) remove(registration);
      else if (!registration.only) withdraw(registration);
    }
    this.#follow();
  }

  /** Takes over, from an element that a new page has replaced, what scripts registered. The rest was that element's. */
  inherit(from: ElementTools) {
    const lasting = from.#all.filter(({ script }) => script);
    from.#all = from.#all.filter(({ script }) => !script);
    from.moveTo(undefined);
    from.#observer?.disconnect();
    for (const registration of lasting) registration.address = undefined;
    this.#all.unshift(...lasting);
    if (lasting.length) this.#watchPage();
  }

  /** Gives the agent the tools whose scripts are on the page, and no others. */
  #follow() {
    for (const registration of this.#all) {
      const { script, undo, address, isRemoved } = registration;
      if (isRemoved) continue;
      if (!script || isOnPage(script)) {
        registration.undo ??= this.#target?.registerTool(registration.tool);
      } else if (undo && address === here()) {
        // The page is the same, so a loader or a framework has tidied the script away.
        registration.script = undefined;
      } else if (script.element.type === 'module' && script.element.src) {
        // It will not run again when its page comes back.
        withdraw(registration);
      } else remove(registration);
    }
    this.#all = this.#all.filter(({ isRemoved }) => !isRemoved);
  }

  #watchPage() {
    // A swap may take the element off the page for a moment, and it is back by the next task.
    this.#observer ??= new MutationObserver(() => {
      this.#timer ??= setTimeout(() => {
        this.#timer = undefined;
        this.#follow();
      });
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
