import type { LitElement, ReactiveController } from 'lit';
import {
  type Agent,
  type AgentEvents,
  type AgentOptions,
  assertTool,
  createAgent,
  type Tool,
} from '../../sdk/index.js';
import type { ElementOptions } from './element-options.js';
import { ElementTools } from './element-tools.js';
import { PageSwap } from './page-swap.js';

/** The events of `<agent-chat>`. Except for `agent-activity`, each one's `detail` is the agent's event of the same name. */
export type AgentChatEventMap = {
  [Type in keyof AgentEvents as `agent-${Type}`]: CustomEvent<AgentEvents[Type]>;
} & { 'agent-activity': CustomEvent<Record<string, never>> };

const eventTypes = [
  'run-start',
  'plan-check',
  'plan-update',
  'tool-start',
  'tool-end',
  'batch-end',
  'run-end',
  'feedback',
  'report',
  'tools-change',
  'user-change',
  'sessions-change',
] as const;

/** Options that `configure` cannot change. */
const fixedOptions = ['name', 'tenant', 'user', 'tools', 'journal', 'sync', 'retentionDays'];

/** Lets an agent be made before its endpoint is known. A run then fails with `missing_endpoint`. */
const noEndpoint = () => undefined;

/** Whether a running agent can be configured with these options. It must not lose a rule or a header that the new page has yet to set. */
function canConfigure(applied: AgentOptions, wanted: AgentOptions): boolean {
  const isKept = ([key, value]: [string, unknown]) =>
    value === undefined || value === noEndpoint || Reflect.get(wanted, key) !== undefined;
  return (
    applied.tools === wanted.tools &&
    applied.journal === wanted.journal &&
    Object.entries(applied).every(isKept)
  );
}

/** An agent that the element made. After a page swap it passes to the new element. */
interface OwnAgent {
  agent: Agent;
  scope: string;
  options: AgentOptions;
  /** Registers with the agent itself. Its public `registerTool` is replaced, so that `ElementTools` sees every registration. */
  direct: Pick<Agent, 'registerTool'>;
  link: AgentLink;
  /** Set if it was closed while its element was off the page. */
  isClosed?: boolean;
}

/**
 * The links whose elements are off the page. Such an element's agent keeps running until it loses a tool, or another
 * element takes its place. It is closed then, so that its runs go on in an agent that has the tools.
 */
const offPage = new Set<AgentLink>();

/** Gives an element its agent: one that it makes and configures from its properties, or the site owner's. */
export class AgentLink implements ReactiveController {
  /** The owner's agent. It is never configured or closed from here. */
  given?: Agent;
  /** Called when another element has taken this one's place. */
  onReplaced?: () => void;

  readonly #tools = new ElementTools();
  readonly #pageSwap: PageSwap<AgentLink>;
  #agent?: Agent;
  #own?: OwnAgent;
  #listeners: (() => void)[] = [];

  /** `onPredecessorLeft` is called when another element has left the page, and `takeOver` may find its agent. */
  constructor(
    private readonly host: LitElement,
    private readonly options: ElementOptions,
    onPredecessorLeft: () => void,
  ) {
    this.#pageSwap = new PageSwap<AgentLink>(host, this, () => this.pageScope, onPredecessorLeft);
    host.addController(this);
  }

  hostConnected() {
    offPage.delete(this);
    for (const other of offPage) if (other.#own?.scope === this.#own?.scope) other.#closeIfOffPage();
  }

  hostDisconnected() {
    if (this.#own && !this.#own.isClosed) offPage.add(this);
  }

  /** The key of the user's stored data. It names the verified user once a session has opened. */
  get scope(): string {
    return this.#agent?.scope ?? this.pageScope;
  }

  /** The name, tenant and user that the page has set. */
  get pageScope(): string {
    const { name, tenant, user } = this.options.read();
    // A value that the agent will refuse may not even turn into text.
    const names = [name, tenant, user].map((part) => (Object(part) === part ? {} : String(part ?? '')));
    return JSON.stringify(names);
  }

  /** Each read applies the element's properties, so that a change holds from the owner's next statement. Throws if one is invalid. */
  get agent(): Agent {
    const { latest } = this.#pageSwap.chain;
    if (latest !== this) return latest.agent;
    this.takeOver();
    const isBack = this.#own?.isClosed && this.host.isConnected;
    const isOutdated =
      this.#own?.scope !== this.pageScope || this.#own.options.sync !== this.options.read().sync;
    if (this.given || isOutdated || isBack) this.#closeOwn();
    let agent: Agent;
    try {
      agent = this.given ?? this.#ownAgent();
    } catch (error) {
      throw this.options.explain(error);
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
    return this.#pageSwap.chain.latest.#tools.add(tool);
  }

  #closeOwn() {
    if (!this.#own) return;
    if (this.#own.agent !== this.given) this.#own.agent.close();
    this.#setOwn(undefined);
  }

  #setOwn(own: OwnAgent | undefined) {
    this.#own = own;
    offPage.delete(this);
    if (own && this.host.isConnected) this.hostConnected();
  }

  #closeIfOffPage() {
    if (!offPage.delete(this) || !this.#own) return;
    this.#own.isClosed = true;
    this.#own.agent.close();
  }

  /** Takes over the tools and the agent of the element that a page swap has replaced, so that its run goes on. */
  takeOver() {
    const old = this.#pageSwap.takePredecessor();
    if (!old) return;
    const own = old.#own;
    const fits = own && !own.isClosed && canConfigure(own.options, this.options.read());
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
    const { endpoint, ...others } = this.options.read();
    const options: AgentOptions = { ...others, endpoint: endpoint || noEndpoint };
    const { agent, options: applied } = this.#own ?? this.#create(options);
    // Only what changed is passed on, so that the owner's own calls to `configure` stand.
    for (const key of Object.keys({ ...applied, ...options }) as (keyof AgentOptions)[]) {
      if (Object.is(applied[key], options[key]) || fixedOptions.includes(key)) continue;
      // Recorded first, so that an invalid setting throws once and blocks no other.
      Object.assign(applied, { [key]: options[key] });
      agent.configure({ [key]: options[key] });
    }
    return agent;
  }

  #create(options: AgentOptions): OwnAgent {
    const agent = createAgent(options);
    const { registerTool } = agent;
    const direct: OwnAgent['direct'] = {
      registerTool(tool) {
        const unregister = registerTool(tool);
        return () => {
          unregister();
          // Frameworks clean up some time after they remove an element, or just before. One that is only being moved,
          // or carried to the next page, is back by the end of the task.
          const { link } = own;
          const close = () =>
            link.#own === own &&
            offPage.has(link) &&
            !agent.tools().some(({ name }) => name === tool.name) &&
            link.#closeIfOffPage();
          queueMicrotask(close);
          setTimeout(close);
        };
      },
    };
    const own: OwnAgent = { agent, direct, scope: this.pageScope, options: { ...options }, link: this };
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
    this.host.dispatchEvent(new CustomEvent(`agent-${type}`, { detail, bubbles: true, composed: true }));
  }
}
