import { ContextProvider, createContext } from '@lit/context';
import type { ReactiveElement } from 'lit';
import type {
  Answer,
  Attachment,
  CallOptions,
  CallOutcome,
  Rating,
  RunResult,
  SendOptions,
  Session,
} from '../../sdk/index.js';
import type { Draft, Message } from '../composer/draft.js';
import type { AgentLink } from '../element/agent-link.js';
import { leave } from './sessions.js';
import { ShownSession } from './shown-session.js';
import { recall, remember } from './tab-storage.js';

/** How the inner elements reach the session. */
export const conversationContext = createContext<Conversation>(Symbol.for('agent-chat.conversation'));

/** What the visitor, or the page on their behalf, can do in the session on show. */
export class Conversation extends ShownSession {
  readonly forms = new OpenForms(() => this.link.scope);

  /** Called before each message is sent. */
  onSend?: () => void;

  /** The outbox, from when the session opens until it shows a run. Without it the greeting would flash in between. */
  #unstored?: { session: Session; messages: readonly Message[] };
  /** The runs whose replacement has been asked for, so that a second press asks for no other. */
  readonly #replacing = new Set<string>();

  constructor(host: ReactiveElement, link: AgentLink, draft: Draft) {
    super(host, link, draft);
    new ContextProvider(host, { context: conversationContext, initialValue: this });
  }

  get unstoredMessages(): readonly Message[] | undefined {
    return this.#unstored?.session === this.session ? this.#unstored?.messages : undefined;
  }

  async send(text: string, options?: SendOptions): Promise<RunResult> {
    const session = await this.open();
    return this.#sending(() => session.send(text, options));
  }

  async callTool(name: string, args?: object, options?: CallOptions): Promise<CallOutcome> {
    return (await this.open()).callTool(name, args, options);
  }

  sendDraft() {
    return this.attempt((session) => this.draft.isEmpty || this.#sendMessage(session, this.draft.take()));
  }

  sendStarter(text: string) {
    return this.attempt((session) => this.#sending(() => session.send(text)));
  }

  edit(runId: string, text: string, attachments: readonly Attachment[]) {
    return this.#replace(runId, (session) => session.edit(runId, text, { attachments }));
  }

  regenerate(runId: string, options?: { repeatWrites: boolean }) {
    return this.#replace(runId, (session) => session.regenerate(runId, options));
  }

  /** Opens a clicked link to this site through the agent, and so through the page's router. Returns whether it did. */
  followLink(event: MouseEvent): boolean {
    const address = siteAddress(event);
    if (!address) return false;
    event.preventDefault();
    this.withAgent(async (agent) => agent.navigate(address));
    return true;
  }

  rate(runId: string, rating?: Rating) {
    return this.attempt((session) => session.rate(runId, rating));
  }

  stop() {
    return this.attempt((session) => session.stop());
  }

  resume() {
    return this.attempt((session) => session.resume());
  }

  continue() {
    return this.attempt((session) => session.continue());
  }

  respond(id: string, answer: Answer) {
    return this.attempt(async (session) => {
      await session.respond(id, answer);
      this.forms.set(id);
    });
  }

  /** The runs on show are stopped first. */
  startNew() {
    return this.withAgent((agent) => this.moveOn(leave(this.session).then(() => agent.newSession())));
  }

  protected override async sendOutbox(session: Session) {
    const messages = this.draft.outbox;
    if (!messages.length) return;
    this.draft.outbox = [];
    this.#unstored = { session, messages };
    await Promise.all(messages.map((message) => this.withAgent(() => this.#sendMessage(session, message))));
    this.#unstored = undefined;
  }

  /**
   * The draft's saved copy stays until the message is stored. If the message is refused, and the session is still on
   * show, it goes back into the draft and the refusal is thrown.
   */
  async #sendMessage(session: Session, message: Message) {
    const { draft } = this;
    const { scope } = draft;
    const stored = new Set(session.state.runs.map((run) => run.id));
    let question = session.state.pending.find(({ kind }) => kind === 'question');
    const unsubscribe = session.subscribe(({ runs, pending }) => {
      // A message that answers a question is stored in the run that asked, and starts none.
      if (question && !pending.some(({ id }) => id === question?.id)) {
        question = undefined;
        draft.save();
      }
      const id = runs.at(-1)?.id;
      if (!id || stored.has(id)) return;
      stored.add(id);
      draft.save();
    });
    let refusal: unknown;
    try {
      const { text, attachments } = message;
      const { id, error } = await this.#sending(() => session.send(text.trim(), { attachments }));
      const isStored = stored.has(id) || session.state.runs.some((run) => run.id === id);
      if (!isStored) refusal = error;
    } catch (error) {
      refusal = error;
    }
    unsubscribe();
    if (!refusal) return;
    if (session === this.session) {
      this.#unstored = undefined;
      draft.putBack(message);
      throw refusal;
    }
    if (Object(refusal).code === 'user_changed') this.disownedScope = scope;
  }

  async #replace(runId: string, start: (session: Session) => Promise<RunResult>) {
    if (this.#replacing.has(runId)) return;
    this.#replacing.add(runId);
    await this.attempt(async (session) => {
      const { error } = await this.#sending(() => start(session));
      if (error && session.state.runs.some(({ id }) => id === runId)) throw error;
      this.forms.set(runId);
    });
    this.#replacing.delete(runId);
  }

  #sending(start: () => Promise<RunResult>): Promise<RunResult> {
    this.report(undefined);
    this.onSend?.();
    return start();
  }
}

/** A name such as `invoice.pdf`, for which a router has no page. */
const fileName = /\.(?!html?$|php$|aspx?$|jsp$)[a-z]\w{1,3}$/i;

/** The path that a plain click on a link in an answer asks for, if it is a page of this site. */
function siteAddress(event: MouseEvent): string | undefined {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey)
    return undefined;
  const anchor = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
  if (!anchor?.matches('.link') || anchor.origin !== location.origin || fileName.test(anchor.pathname))
    return undefined;
  // Without its origin, a path that starts with two slashes would name another site.
  return anchor.pathname.startsWith('//') ? anchor.href : anchor.pathname + anchor.search + anchor.hash;
}

/** What the visitor has entered in a message's editor or on a card, and has not sent yet. */
export interface Form {
  text?: string;
  /** The positions of a message's files, or the ids of a plan's steps, that are to be left out. */
  removed?: readonly string[];
}

const mostForms = 10;

/** Keeps unsent forms across a page load in this tab, each under the id of its run or card. */
class OpenForms {
  readonly #scope: () => string;

  constructor(scope: () => string) {
    this.#scope = scope;
  }

  get(id: string): Form | undefined {
    return new Map(this.#read()).get(id);
  }

  /** With no form, forgets it. */
  set(id: string, form?: Form) {
    const others = this.#read().filter(([other]) => other !== id);
    const forms = form ? [...others, [id, form]].slice(-mostForms) : others;
    remember(`forms:${this.#scope()}`, forms.length ? JSON.stringify(forms) : '');
  }

  #read(): [string, Form][] {
    try {
      return [...new Map<string, Form>(JSON.parse(recall(`forms:${this.#scope()}`) ?? '[]'))];
    } catch {
      return [];
    }
  }
}
