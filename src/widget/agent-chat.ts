import { ContextProvider } from '@lit/context';
import { LitElement, type PropertyValues } from 'lit';
import { property, query } from 'lit/decorators.js';
import type { Agent, AgentOptions, RunResult, Tool } from '../sdk/index.js';
import { shellStyles } from './agent-chat.styles.js';
import { baseStyles } from './components/base.styles.js';
import type { PanelElement } from './components/panel.js';
import { renderShell } from './components/shell.js';

import { AgentLink } from './controllers/agent-link.js';
import { Announcer } from './controllers/announcer.js';
import { Conversation, conversationContext } from './controllers/conversation.js';
import { Language } from './controllers/language.js';
import { LateNews } from './controllers/late-news.js';
import { pageReady } from './controllers/page-ready.js';
import { Placement } from './controllers/placement.js';
import type { CustomStrings } from './locales/replace-strings.js';
import { preloadLexer } from './markdown/load-lexer.js';
import type { Renderers } from './results/renderer.js';
import { type Setup, setupContext } from './setup.js';

/** The properties that are agent options of the same name. */
const optionNames = [
  'endpoint',
  'model',
  'instructions',
  'name',
  'tenant',
  'user',
  'context',
  'limits',
  'headers',
] as const;

/** How long an element with nowhere to send a request waits to be given one. */
const endpointWaitMs = 2000;

/**
 * A chat panel for an agent that runs in the page.
 *
 * @tag agent-chat
 * @fires agent-run-start - A run has started in this tab.
 * @fires agent-plan-check - A plan or a revision has been checked.
 * @fires agent-plan-update - A plan was made or has changed.
 * @fires agent-tool-start - A tool is about to run.
 * @fires agent-tool-end - A tool has run.
 * @fires agent-run-end - A run has ended. `detail` is the run.
 * @csspart panel - The panel.
 * @csspart launcher - The button that opens a floating or docked panel.
 */
export class AgentChat extends LitElement {
  static override styles = [baseStyles, shellStyles];

  /** The proxy, or any OpenAI-compatible base URL. */
  @property() endpoint?: string;
  /** One of the proxy's aliases or, as a property, a model object. */
  @property() model?: AgentOptions['model'];
  /** Who the assistant is and how it should behave. */
  @property() instructions?: string;
  /** With `tenant` and `user`, says whose conversations these are. Changing any of them makes a new agent. */
  @property() name?: string;
  /** See `name`. */
  @property() tenant?: string;
  /** See `name`. */
  @property() user?: string;
  /** What the page shows now: text, data, or a function that is asked before each model call. */
  @property({ attribute: false }) context?: AgentOptions['context'];
  /** Bounds on one run. */
  @property({ attribute: false }) limits?: AgentOptions['limits'];
  /** Extra request headers, or a function that gives them. */
  @property({ attribute: false }) headers?: AgentOptions['headers'];
  /** Any other agent options. `tools`, `journal` and `retentionDays` are read when the agent is made. */
  @property({ attribute: false }) options?: AgentOptions;
  /** In the flow of the page, over its corner, or along its side. */
  @property({ reflect: true, useDefault: true }) mode: 'inline' | 'floating' | 'docked' = 'inline';
  /** Whether a floating or docked panel is open. */
  @property({ type: Boolean, reflect: true }) open = false;
  /** `auto` follows the visitor's system. */
  @property({ reflect: true, useDefault: true }) theme: 'auto' | 'light' | 'dark' = 'auto';
  /** The panel's title. */
  @property() heading?: string;
  /** The hint in the empty text field. */
  @property() placeholder?: string;
  /** Messages offered as buttons while the conversation is empty. */
  @property({ type: Array }) starters: readonly string[] = [];

  /** Replaces any of the words that a visitor reads or hears. The attribute is JSON. */
  @property({ type: Object }) strings?: CustomStrings;
  /** How tools' results are shown in the conversation, by tool name. */
  @property({ attribute: false }) renderers?: Renderers;
  /** The origins, separated by spaces, whose images load without being asked for. */
  @property({ attribute: 'image-origins' }) imageOrigins = '';
  /** What visitors may attach: `text`, `image`, both with a space between, or `none`. */
  @property() attachments = 'text';

  @query('.panel') private panel!: PanelElement | null;

  readonly #link = new AgentLink(this, () => this.#options());
  readonly #conversation = new Conversation(this, this.#link, () => {
    preloadLexer();
    this.panel?.follow();
  });
  readonly #placement = new Placement(this);
  readonly #language = new Language(this);
  readonly #announcer = new Announcer();
  readonly #lateNews = new LateNews(this);
  readonly #setup = new ContextProvider(this, { context: setupContext });

  constructor() {
    super();
    new ContextProvider(this, { context: conversationContext, initialValue: this.#conversation });
    this.addEventListener('agent-run-start', () => this.#conversation.show());
    // A plain field set before the tag was defined would hide the accessor.
    if (Object.hasOwn(this, 'agent')) {
      const { agent } = this;
      Reflect.deleteProperty(this, 'agent');
      this.agent = agent;
    }
  }

  /** The element's agent. Set it to show your own, which the element neither configures nor closes. */
  get agent(): Agent {
    return this.#link.agent;
  }

  set agent(agent: Agent | undefined) {
    this.#link.given = agent;
    this.requestUpdate();
    this.#showSession();
  }

  /** Adds a tool, and keeps it if the agent is replaced. Returns a function that removes it. Throws if invalid. */
  registerTool(tool: Tool): () => void {
    return this.#link.registerTool(tool);
  }

  /** Sends a message as the visitor. Resolves to the run, however it ends. */
  send(text: string): Promise<RunResult> {
    return this.#conversation.send(text);
  }

  /** Stops the current run and those queued behind it. */
  stop(): Promise<void> {
    return this.#conversation.stop();
  }

  override connectedCallback() {
    super.connectedCallback();
    // Lit applies properties that were set before the upgrade in its first update. The agent needs them now.
    if (!this.hasUpdated) this.performUpdate();
    this.#showSession();
  }

  protected override willUpdate(changed: PropertyValues<this>) {
    const names = ['renderers', 'imageOrigins', 'attachments'] as const;
    this.#language.choose();
    const { strings, tag: locale } = this.#language;
    const sameWords = this.#setup.value?.strings === strings && this.#setup.value.locale === locale;
    if (sameWords && !names.some((name) => changed.has(name))) return;
    const words = (list?: string) => list?.match(/[^\s,]+/g) ?? [];
    const setup: Setup = {
      strings,
      locale,
      renderers: this.renderers ?? {},
      imageOrigins: words(this.imageOrigins),
      attachments: (['image', 'text'] as const).filter((kind) =>
        words(this.attachments).some((word) => word === kind),
      ),
    };
    this.#setup.setValue(setup);
  }

  protected override updated(changed: PropertyValues<this>) {
    if (changed.has('options') || optionNames.some((name) => changed.has(name))) this.#showSession();
  }

  protected override render() {
    const { strings } = this.#setup.value;
    return renderShell(
      {
        conversation: this.#conversation,
        strings,
        locale: this.#setup.value.locale,
        awaited: this.#language.awaited,
        mode: this.mode,
        overlays: this.#placement.overlays,
        open: this.open,
        heading: this.heading || strings.heading,
        placeholder: this.placeholder || strings.placeholder,
        starters: this.starters ?? [],
        news: this.#lateNews.read(this.#conversation.state, this.open || !this.#placement.overlays),
        dismissNews: this.#lateNews.dismiss,
        toggle: this.#toggle,
      },
      this.#announcer.render(this.#conversation.state, strings),
    );
  }

  readonly #toggle = async () => {
    this.open = !this.open;
    await this.updateComplete;
    this.renderRoot.querySelector<HTMLElement>(this.open ? '.panel' : '.launcher')?.focus();
  };

  #options(): AgentOptions {
    const given = optionNames.filter((name) => (this[name] ?? '') !== '').map((name) => [name, this[name]]);
    return { ...this.options, ...Object.fromEntries(given) };
  }

  /** Opening a session resumes its run, which would fail if the owner's script had yet to give the endpoint. */
  async #showSession() {
    await pageReady();
    const { endpoint, model } = this.#options();
    if (!this.#conversation.started) {
      if (!endpoint && typeof model !== 'object' && !this.#link.given) {
        await new Promise((resolve) => setTimeout(resolve, endpointWaitMs));
      }
      if (!this.isConnected) return;
    }
    this.#conversation.show();
  }
}
