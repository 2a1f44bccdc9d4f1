import type { LitElement } from 'lit';
import {
  type Agent,
  type AgentEvents,
  type AgentOptions,
  assertTool,
  createAgent,
  type Tool,
} from '../../sdk/index.js';
import type { ElementOptions } from './element-options.js';
import { Unmounted } from './unmounted.js';

/** The events of `<agent-chat>`. Each one's `detail` is the agent's event of the same name. */
export type AgentChatEventMap = {
  [Type in keyof AgentEvents as `agent-${Type}`]: CustomEvent<AgentEvents[Type]>;
};

const eventTypes = [
  'run-start',
  'plan-check',
  'plan-update',
  'tool-start',
  'tool-end',
  'run-end',
  'feedback',
  'tools-change',
  'user-change',
  'sessions-change',
] as const;

/** Options that `configure` cannot change. */
const fixedOptions = ['name', 'tenant', 'user', 'tools', 'journal', 'retentionDays'];

/** Lets an agent be made before its endpoint is known. A run then fails with `missing_endpoint`. */
const noEndpoint = () => undefined;

/** Ties an element to its agent: its own, kept in step with its settings, or one that the owner gave. */
export class AgentLink {
  /** The owner's agent. It is never configured or closed from here. */
  given?: Agent;

  readonly #host: LitElement;
  readonly #unmounted: Unmounted;
  readonly #options: ElementOptions;
  /** Each registration made through the element, with what undoes it on the current agent. */
  readonly #tools = new Map<{ tool: Tool }, () => void>();
  #agent?: Agent;
  #own?: { agent: Agent; scope: string; options: AgentOptions };
  #listeners: (() => void)[] = [];

  constructor(host: LitElement, options: ElementOptions) {
    this.#host = host;
    this.#options = options;
    this.#unmounted = new Unmounted(host);
  }

  /** Whose conversation this is, once a session has opened. */
  get scope(): string {
    return this.#agent?.scope ?? this.pageScope;
  }

  /** As much of that as the element's settings say. */
  get pageScope(): string {
    const { name, tenant, user } = this.#options.read();
    // A value that the agent will refuse may not even turn into text.
    const names = [name, tenant, user].map((part) => (Object(part) === part ? {} : String(part ?? '')));
    return JSON.stringify(names);
  }

  /** Brought up to date on every read, so that a setting counts from the next line of the owner's code. */
  get agent(): Agent {
    if (this.#own && (this.given || this.#own.scope !== this.pageScope || this.#unmounted.needsAgent)) {
      if (this.#own.agent !== this.given) this.#own.agent.close();
      this.#own = undefined;
      this.#unmounted.watch(undefined);
    }
    let agent: Agent;
    try {
      agent = this.given ?? this.#ownAgent();
    } catch (error) {
      throw this.#options.explain(error);
    }
    if (agent !== this.#agent) this.#moveTo(agent);
    return agent;
  }

  /** Whether this is still the element's agent. Unlike `agent`, it does not throw. */
  holds(agent: Agent): boolean {
    return agent === (this.given ?? this.#own?.agent);
  }

  registerTool(tool: Tool): () => void {
    const registration = { tool };
    const agent = this.#agentIfAny();
    if (!agent) assertTool(tool);
    this.#tools.set(registration, agent?.registerTool(tool) ?? (() => {}));
    return () => {
      this.#tools.get(registration)?.();
      this.#tools.delete(registration);
    };
  }

  /** Frameworks register tools as they render, where a refused setting must not throw. The panel shows it. */
  #agentIfAny(): Agent | undefined {
    try {
      return this.agent;
    } catch {
      return this.#agent && this.holds(this.#agent) ? this.#agent : undefined;
    }
  }

  #ownAgent(): Agent {
    const { endpoint, ...others } = this.#options.read();
    const options: AgentOptions = { ...others, endpoint: endpoint || noEndpoint };
    if (!this.#own) {
      this.#own = { agent: createAgent(options), scope: this.pageScope, options: { ...options } };
      this.#unmounted.watch(this.#own);
    }
    const { agent, options: applied } = this.#own;
    // Only what changed is passed on, so that the owner's own calls to `configure` stand.
    for (const key of Object.keys({ ...applied, ...options }) as (keyof AgentOptions)[]) {
      if (Object.is(applied[key], options[key]) || fixedOptions.includes(key)) continue;
      // Noted first, so that a setting which is refused throws once and holds up no other.
      Object.assign(applied, { [key]: options[key] });
      agent.configure({ [key]: options[key] });
    }
    return agent;
  }

  #moveTo(agent: Agent) {
    const isReplacement = Boolean(this.#agent);
    this.#agent = agent;
    for (const stopListening of this.#listeners) stopListening();
    this.#listeners = eventTypes.map((type) => agent.on(type, (detail) => this.#fire(type, detail)));
    for (const [registration, unregister] of this.#tools) {
      unregister();
      this.#tools.set(registration, agent.registerTool(registration.tool));
    }
    if (isReplacement) this.#fire('tools-change', {});
  }

  #fire(type: keyof AgentEvents, detail: object) {
    this.#host.dispatchEvent(new CustomEvent(`agent-${type}`, { detail, bubbles: true, composed: true }));
  }
}
