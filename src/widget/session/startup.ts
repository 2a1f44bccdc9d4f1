import type { ReactiveController } from 'lit';
import { agentClosed } from '../../sdk/base/errors.js';
import { findStoredWork, type StoredWork, watchForWork } from '../../sdk/identity/stored-work.js';
import type { Draft } from '../composer/draft.js';
import type { AgentLink } from '../element/agent-link.js';
import type { ElementOptions } from '../element/element-options.js';
import { chat, panel, preloadSavedConversation } from '../lazy-parts.js';
import { type Host, showsPanel } from '../overlay/host.js';
import type { Attention } from '../panel/attention.js';
import type { Conversation } from './conversation.js';
import { remembersAny } from './tab-storage.js';

/** How long an element with nowhere to send a request waits to be given an endpoint. */
const endpointWaitMs = 2000;

/**
 * Decides when the engine and the conversation load: on the visitor's first act in the panel, on a call of the
 * element's API, or when storage holds something that needs them.
 */
export class Startup implements ReactiveController {
  /** Made by the panel or for the conversation, whichever needs it first. */
  draft?: Draft;
  /** The runs that started in this tab. Any other may be one that the visitor is following elsewhere. */
  readonly startedHere = new Set<string>();
  /** These two are made when their code has loaded. */
  conversation?: Conversation;
  attention?: Attention;
  isStarted = false;
  /** Called before the element renders, for the panel to render too. */
  onUpdate?: () => void;

  /** What storage was found to hold. Absent until that is known, and once a session has been shown. */
  #stored?: StoredWork;
  #watching?: AbortController;
  /** The owner's agent or the named user, for whom the draft was typed. */
  #draftOwner?: unknown;
  /** The agent's refusal of a setting, kept until the code that shows it has loaded. */
  #refusal?: unknown;
  /** Whether the wait for an endpoint is over. */
  #hasSettled = false;
  /** Counts the calls of `refresh`, so that several in a row act once. */
  #turn = 0;

  constructor(
    private readonly host: Host,
    private readonly link: AgentLink,
    private readonly options: ElementOptions,
  ) {
    host.addController(this);
    host.addEventListener('agent-run-start', ({ detail }) => {
      this.startedHere.add(detail.runId);
      this.start();
      this.conversation?.show();
    });
  }

  /** Whether the greeting can be shown before a session has opened, with no conversation about to replace it. */
  get isFirstVisit(): boolean {
    return this.#stored?.hasConversation === false;
  }

  /** Fetches the conversation's code and the engine, and then opens the latest session. */
  readonly start = () => {
    if (this.isStarted) return;
    this.isStarted = true;
    this.#watching?.abort();
    panel.load();
    chat.use(this.host);
    chat.load().then(() => this.host.requestUpdate());
  };

  /** Like `start`, but opens the session without waiting for the page. Resolves to false if the code fails to load. */
  async startNow(): Promise<boolean> {
    this.start();
    const code = await chat.load();
    if (code) this.#connect(code).show();
    return Boolean(code);
  }

  /** Runs a call of the element's API. Calls that wait for the code keep their order, and never reach a later agent. */
  async call<Result>(action: (conversation: Conversation) => Promise<Result>): Promise<Result> {
    this.start();
    if (this.conversation) return action(this.conversation);
    const { agent } = this.link;
    const code = await chat.require();
    if (agent !== this.link.agent) throw agentClosed();
    return action(this.#connect(code));
  }

  /** Call it when the element joins a page, and whenever its agent or the agent's options may have changed. */
  async refresh() {
    this.link.takeOver();
    const turn = ++this.#turn;
    // Opening a session resumes its run, which must wait for the page's settings.
    await pageReady();
    if (turn !== this.#turn) return;
    const { endpoint, model, name } = this.options.read();
    if (!this.#hasSettled) {
      if (!endpoint && typeof model !== 'object' && !this.link.given)
        await new Promise((resolve) => setTimeout(resolve, endpointWaitMs));
      if (!this.host.isConnected) return;
    }
    this.#hasSettled = true;
    if (this.conversation) {
      this.conversation.show();
      if (this.#refusal && !this.conversation.problem) this.conversation.reportError(this.#refusal);
      this.#refusal = undefined;
      return;
    }
    try {
      // The getter makes or configures the agent, which checks the settings.
      this.link.agent;
    } catch (error) {
      this.#refusal = error;
      this.start();
    }
    if (this.link.given) return;
    this.#lookInStorage();
    if (this.isStarted || !this.host.isConnected) return;
    this.#watching?.abort();
    this.#watching = new AbortController();
    watchForWork(name as string, this.#lookInStorage, this.#watching.signal);
  }

  /** Call it before the element renders. */
  willUpdate() {
    const { user, tenant } = this.options.read();
    const owner = this.link.given ?? ((user || tenant) && this.link.pageScope);
    // A draft that has a scope is cleared by the conversation.
    if (this.#draftOwner && this.#draftOwner !== owner && !this.draft?.scope) this.draft?.leave();
    this.#draftOwner = owner;

    const code = this.isStarted && chat.use(this.host);
    if (code) this.#connect(code);
    if (this.conversation?.state) this.#stored = undefined;
    this.attention?.willUpdate();
    this.onUpdate?.();
  }

  hostUpdated() {
    if (this.isStarted) return;
    const isShown = showsPanel(this.host);
    const { hasWork, hasConversation } = this.#stored ?? {};
    // Only the engine can tell whose a saved draft or an unseen outcome is, or what the owner's own agent has stored.
    const hasNotes = remembersAny(isShown ? /^(late|draft|files):/ : /^late:/);
    if (hasWork || (isShown && hasConversation) || hasNotes || this.link.given || chat.code) this.start();
    if (isShown && hasConversation) preloadSavedConversation(this.host);
  }

  hostDisconnected() {
    this.#watching?.abort();
  }

  #connect(code: NonNullable<typeof chat.code>): Conversation {
    if (this.conversation) return this.conversation;
    this.draft ??= new code.Draft();
    this.conversation = new code.Conversation(this.host, this.link, this.draft);
    this.attention = new code.Attention(this.host, this.conversation);
    this.refresh();
    return this.conversation;
  }

  readonly #lookInStorage = async () => {
    const { pageScope } = this.link;
    const stored = await findStoredWork(this.options.read());
    if (pageScope !== this.link.pageScope) return;
    this.#stored = stored;
    this.host.requestUpdate();
  };
}

/** Resolves once the page's module and deferred scripts have run. Until then they may yet name the user or give an agent. */
function pageReady(): Promise<unknown> {
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  if (document.readyState === 'complete' || navigation?.domContentLoadedEventStart) return Promise.resolve();
  return new Promise((resolve) => {
    document.addEventListener('DOMContentLoaded', resolve, { once: true });
    window.addEventListener('load', resolve, { once: true });
  });
}
