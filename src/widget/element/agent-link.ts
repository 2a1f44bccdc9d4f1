import type { LitElement } from 'lit';
import {
  type Agent,
  type AgentEvents,
  type AgentOptions,
  assertTool,
  createAgent,
  type Tool,
} from '../../sdk/index.js';
import { Unmounted } from './detached-agent.js';
import type { ElementOptions } from './element-options.js';
import { ElementTools } from './element-tools.js';
import { Succession } from './page-swap.js';

/** The events of `<agent-chat>`. But for `agent-activity`, each one's `detail` is the agent's event of the same name. */
export type AgentChatEventMap = {
  [Type in keyof AgentEvents as `agent-${Type}`]: CustomEvent<AgentEvents[Type]>;
} & { 'agent-activity': CustomEvent<Record<string, never>> };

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

/** Whether a running agent can be given these options. It must not go without a rule or a header that is yet to be set. */
function canTake(applied: AgentOptions, wanted: AgentOptions): boolean {
  const isKept = ([key, value]: [string, unknown]) =>
    value === undefined || value === noEndpoint || Reflect.get(wanted, key) !== undefined;
  return (
    applied.tools === wanted.tools &&
    applied.journal === wanted.journal &&
    Object.entries(applied).every(isKept)
  );
}

/** An element's own agent, which goes on to the element that replaces it. */
interface Own {
  agent: Agent;
  scope: string;
  options: AgentOptions;
  /** Registers with the agent itself. Its public method goes through the element's tools. */
  direct: Pick<Agent, 'registerTool'>;
  link: AgentLink;
}

/** Ties an element to its agent: its own, kept in step with its settings, or one that the owner gave. */
export class AgentLink {
  /** The owner's agent. It is never configured or closed from here. */
  given?: Agent;
  /** Called when another element has taken this one's place. */
  onReplaced?: () => void;

  readonly #host: LitElement;
  readonly #unmounted: Unmounted;
  readonly #options: ElementOptions;
  readonly #tools = new ElementTools();
  readonly #succession: Succession<AgentLink>;
  #agent?: Agent;
  #own?: Own;
  #listeners: (() => void)[] = [];

  /** `onChance` is called when the element may have another's agent to take over. */
  constructor(host: LitElement, options: ElementOptions, onChance: () => void) {
    this.#host = host;
    this.#options = options;
    this.#succession = new Succession<AgentLink>(host, this, () => this.pageScope, onChance);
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
    const { latest } = this.#succession.line;
    if (latest !== this) return latest.agent;
    this.takeOver();
    if (this.given || this.#own?.scope !== this.pageScope || this.#unmounted.needsAgent) this.#closeOwn();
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
    if (!this.#agentIfAny()) assertTool(tool);
    return this.#succession.line.latest.#tools.add(tool);
  }

  #closeOwn() {
    if (!this.#own) return;
    if (this.#own.agent !== this.given) this.#own.agent.close();
    this.#setOwn(undefined);
  }

  #setOwn(own: Own | undefined) {
    this.#own = own;
    this.#unmounted.watch(own);
  }

  /** Carries on with the tools and the agent of an element that a page swap has replaced, so that a run is not cut. */
  takeOver() {
    const old = this.#succession.takePlace();
    if (!old) return;
    const own = old.#own;
    const fits = own && old.#unmounted.isOpen && canTake(own.options, this.#options.read());
    if (fits) old.#setOwn(undefined);
    else old.#closeOwn();
    for (const stopListening of old.#listeners) stopListening();
    old.#agent = undefined;
    old.onReplaced?.();
    this.#agent = undefined;
    this.#tools.inherit(old.#tools);
    if (!fits) return;
    this.#closeOwn();
    this.#setOwn(Object.assign(own, { link: this }));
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
    const { agent, options: applied } = this.#own ?? this.#create(options);
    // Only what changed is passed on, so that the owner's own calls to `configure` stand.
    for (const key of Object.keys({ ...applied, ...options }) as (keyof AgentOptions)[]) {
      if (Object.is(applied[key], options[key]) || fixedOptions.includes(key)) continue;
      // Noted first, so that a setting which is refused throws once and holds up no other.
      Object.assign(applied, { [key]: options[key] });
      agent.configure({ [key]: options[key] });
    }
    return agent;
  }

  #create(options: AgentOptions): Own {
    const agent = createAgent(options);
    const direct = { registerTool: agent.registerTool };
    const own: Own = { agent, direct, scope: this.pageScope, options: { ...options }, link: this };
    agent.registerTool = (tool) => own.link.#tools.add(tool, direct);
    this.#setOwn(own);
    return own;
  }

  #moveTo(agent: Agent) {
    const isReplacement = Boolean(this.#agent);
    this.#agent = agent;
    for (const stopListening of this.#listeners) stopListening();
    this.#listeners = eventTypes.map((type) => agent.on(type, (detail) => this.#fire(type, detail)));
    this.#tools.moveTo(agent === this.#own?.agent ? this.#own.direct : agent);
    if (isReplacement) this.#fire('tools-change', {});
  }

  #fire(type: keyof AgentEvents, detail: object) {
    this.#host.dispatchEvent(new CustomEvent(`agent-${type}`, { detail, bubbles: true, composed: true }));
  }
}
