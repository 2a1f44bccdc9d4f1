import { Listeners } from '../../sdk/base/waiting.js';
import type { AgentOptions } from '../../sdk/index.js';
import { AgentChat, type Renderers } from '../../widget/index.js';
import type { Conversation } from '../../widget/session/conversation.js';
import { Live } from './live.js';
import { mergeContexts, type PageContext } from './merge-contexts.js';
import type { AgentChatProps } from './props.js';
import { Readiness } from './readiness.js';
import { Views } from './views.js';

type Values = Record<string, unknown>;

/** What `<AgentChat>` hands on to its element and its agent. */
export type Settings = Omit<AgentChatProps, 'children' | 'tools' | 'views' | 'loading' | 'options'>;

const isListener = (name: string) => /^on[A-Z]/.test(name);
const isProperty = (name: string) => AgentChat.elementProperties.has(name);
/** `onRunEnd` listens for `agent-run-end`. */
const eventOf = (name: string) => `agent${name.slice(2).replace(/[A-Z]/g, '-$&').toLowerCase()}`;

/** Joins one `<AgentChat>` and its hooks to its element. It does nothing until it has an element, which a server never gives. */
export class Chat {
  element!: AgentChat;
  /** The contexts of `usePageContext`. */
  readonly contexts = new Set<{ readonly current: PageContext }>();
  readonly readiness = new Readiness();
  readonly views = new Views(() => this.element);
  /** Absent until the element has loaded the code of its conversation. */
  conversation?: Conversation;
  /** Tells that the conversation's session or state has changed. */
  readonly paints = new Listeners<void>();
  /** Tells that the element has joined or left the page, or has a new name. */
  readonly moves = new Listeners<boolean>();

  #settings: Settings = {};
  /** Each setting as it was last given to the element. */
  readonly #applied = new Map<string, Live<unknown>>();
  readonly #heard = new Set<string>();
  #options: AgentOptions = {};
  #agent?: Settings['agent'];

  /** `attributes` are the settings that the element was made with. */
  constructor(
    readonly attributes: Pick<Settings, 'mode' | 'open' | 'theme' | 'name' | 'heading' | 'placeholder'>,
  ) {
    // The element may have restored what the visitor left, so only a later value of `open` is applied.
    this.#applied.set('open', new Live(attributes.open));
  }

  get name() {
    return this.#settings.name;
  }

  /** Call it at each commit. It gives the element what has really changed. */
  update(element: AgentChat, settings: Settings) {
    const isRenamed = settings.name !== this.name;
    const isFirst = !this.element;
    this.element = element;
    this.#settings = settings;
    for (const name of Object.keys(settings).filter(isListener)) this.#listen(name);
    this.#apply();
    if (isFirst) this.#follow();
    else if (isRenamed) this.moves.emit(element.isConnected);
  }

  #apply() {
    const { element } = this;
    const { agent, journal, context, pageReady, navigate, ...rest } = this.#settings;
    const values: Values = { ...rest, context: this.#context, pageReady: this.#pageReady };
    if (navigate) values.navigate = this.#navigate;
    const options: Values = {};
    for (const name of new Set([...this.#applied.keys(), ...Object.keys(values)])) {
      if (isListener(name) || this.#applied.get(name)?.update(values[name])) continue;
      const live = new Live(values[name]);
      this.#applied.set(name, live);
      if (name === 'renderers') this.views.setRenderers(live.value as Renderers);
      else Reflect.set(isProperty(name) ? element : options, name, live.value);
    }
    if (Object.keys(options).length) {
      this.#options = { ...this.#options, ...options };
      element.options = this.#options;
    }
    // It is read only when an agent is made, so a new one is no reason to tell the element.
    this.#options.journal = journal;
    if (agent !== this.#agent) element.agent = agent;
    this.#agent = agent;
  }

  readonly #context = () =>
    mergeContexts([this.#settings.context, ...[...this.contexts].map(({ current }) => current)]);

  readonly #pageReady = async () => (await this.readiness.isReady()) && this.#settings.pageReady?.();

  readonly #navigate = (url: string) => {
    this.readiness.noteNavigation();
    return this.#settings.navigate?.(url);
  };

  #listen(name: string) {
    if (this.#heard.has(name)) return;
    this.#heard.add(name);
    this.element.addEventListener(eventOf(name), (event) =>
      Reflect.get(this.#settings, name)?.((event as CustomEvent).detail),
    );
  }

  #follow() {
    const { element } = this;
    let wasOpen = Boolean(this.attributes.open);
    element.addEventListener('agent-chat-painted', (event) => {
      this.conversation = (event as CustomEvent<Conversation>).detail;
      this.paints.emit();
    });
    element.addController({
      hostConnected: () => this.moves.emit(true),
      hostDisconnected: () => this.moves.emit(false),
      hostUpdated: () => {
        if (wasOpen === Boolean(element.open)) return;
        wasOpen = !wasOpen;
        this.#settings.onOpenChange?.(wasOpen);
      },
    });
  }
}
