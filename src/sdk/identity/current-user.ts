import type { Session } from '../api/agent.js';
import { AgentError } from '../base/errors.js';
import type { SessionInfo } from '../journal/journal.js';
import { storageError } from '../journal/session-log.js';
import { agentClosed, noSuchSession, type SessionStore } from '../session/session-store.js';
import { Presence } from './active-user.js';
import type { Caller } from './ask-identity.js';
import { userChanged } from './guard-session.js';
import { importer, mover } from './lazy-parts.js';
import { type AgentParts, openUser } from './open-user.js';
import { forgetTabScope, type Names, scopeOf, tabScope, verifiedScope } from './scopes.js';
import { SignIn } from './sign-in.js';
import { wipe } from './sign-out.js';
import { watchPage } from './watch-sign-in.js';
import { lastUserScope, rememberLastUser, writeItem } from './web-storage.js';

/** The sessions of whoever is signed in. They are closed as soon as the endpoint names someone else, or nobody. */
export class CurrentUser {
  store?: SessionStore;

  readonly #signIn: SignIn;
  readonly #lifetime = new AbortController();
  #presence?: Presence;
  #turn: Promise<unknown> = Promise.resolve();
  /** The page's `user` speaks only for the first who is verified: it stays as it was when the cookie changes. */
  #firstId?: string;
  /** Of the last user who had a name, whether verified or set by the page. */
  #lastScope?: string;
  /** Whether someone was left without sessions, and should hear when there are some. */
  #isMissed = false;
  #lookSoon?: () => void;

  constructor(
    private readonly parts: AgentParts,
    private readonly names: Names,
  ) {
    this.#signIn = new SignIn(names.name, parts.settings, (caller) => this.#hear(caller));
    if (parts.settings().endpoint) return;
    this.#presence = new Presence({ history: 'browser' }, this.#signIn, this.#lifetime.signal);
    this.store = openUser(parts, this.#presence, scopeOf(names));
  }

  /** Works on the sessions of whoever turns out to be signed in. Rejects if nobody is, or if they leave meanwhile. */
  async use<Result>(work: (store: SessionStore, presence: Presence) => Promise<Result>): Promise<Result> {
    if (this.#lifetime.signal.aborted) throw agentClosed();
    this.#lookSoon ??= watchPage(this.names.name, () => this.#look(), this.#lifetime.signal);
    // A site that has said that it has no sign-in is not asked again for this.
    const asked = this.#presence?.caller.id && !this.#presence.hasSignIn ? undefined : this.#signIn.ask();
    const turn = Promise.allSettled([this.#turn, asked]).then(async () => {
      await asked;
      return this.#open();
    });
    this.#turn = turn;
    const [store, presence] = await turn.catch((error) => {
      this.#isMissed ||= !this.#presence;
      this.#retry();
      throw storageError(error);
    });
    return work(store, presence).finally(() => {
      if (presence.hasLeft) throw new AgentError(userChanged.code, userChanged.message);
    });
  }

  unclaimed(): Promise<Pick<SessionInfo, 'id' | 'updatedAt'>[]> {
    return this.use(async (store, presence) =>
      (await this.#unclaimed(store, presence)).map(({ id, updatedAt }) => ({ id, updatedAt })),
    );
  }

  claim(id: string): Promise<Session> {
    return this.use(async (store, presence) => {
      const info = (await this.#unclaimed(store, presence)).find((other) => other.id === id);
      const { journal } = await this.parts.openJournal();
      const [{ moveSession }, { importRecords }] = await Promise.all([mover.load(), importer.load()]);
      const moved =
        info &&
        (await moveSession(journal, [this.#noUserScope, store.scope], info, (records) =>
          importRecords({ type: 'agent-chat-session', records }),
        ).catch((error) => Promise.reject(storageError(error))));
      if (!moved) throw noSuchSession(id);
      return store.open(moved);
    });
  }

  /** An app may clear its cookie, its `user` or the element before it calls this, or after. */
  async signOut(): Promise<void> {
    const { names } = this;
    // An agent that has shown someone's sessions signs out that user, whoever has the cookie by now.
    const caller = this.#lastScope ? undefined : await this.#signIn.ask().catch(() => undefined);
    const { journal } = await this.parts.openJournal();
    const isVerified = caller?.history === 'user';
    const named = isVerified
      ? await verifiedScope(journal, names, caller.id as string)
      : (this.#lastScope ?? lastUserScope(names));
    const scopes = new Set([named, this.store?.scope]);
    if (names.user || (caller ? caller.history === 'browser' : !named && !this.#signIn.hasSignedOut))
      scopes.add(scopeOf(names));
    if (caller?.history === 'tab') scopes.add(tabScope(names, caller));
    for (const scope of scopes) if (scope) await wipe(journal, names, scope, this.store);
  }

  /** Call it when the endpoint or the headers have changed. */
  reconnect(isNewEndpoint: boolean): void {
    this.#signIn.expire();
    if (isNewEndpoint && this.#lookSoon) this.#signIn.ask().catch(() => {});
    else this.#lookSoon?.();
  }

  close(): void {
    this.#lifetime.abort();
    this.store?.close();
  }

  get #noUserScope(): string {
    return scopeOf({ ...this.names, user: '' });
  }

  async #unclaimed(store: SessionStore, { caller }: Presence): Promise<SessionInfo[]> {
    const sessions = caller.history === 'user' ? await store.listOf(this.#noUserScope) : [];
    return sessions.filter(({ title }) => title);
  }

  #look(): void {
    const presence = this.#presence;
    if (!presence || presence.hasSignIn || presence.isAwaited) this.#signIn.ask().catch(() => this.#retry());
  }

  /** Nothing in the page tells of a server that is back. */
  #retry(): void {
    if (!this.#presence && !this.#signIn.hasSignedOut) this.#lookSoon?.();
  }

  #hear(caller?: Caller): void {
    if (this.#lifetime.signal.aborted) return;
    if (caller?.history !== 'tab') forgetTabScope(this.names);
    const before = this.#presence;
    if (
      caller &&
      before &&
      (before.hasSignIn ? before.caller.id === caller.id : caller.history === 'browser')
    ) {
      before.hear(caller);
      return;
    }
    const isNews = before || (caller && this.#isMissed);
    this.store?.close();
    this.store = undefined;
    this.#presence = caller && new Presence(caller, this.#signIn, this.#lifetime.signal);
    this.#isMissed = !caller;
    before?.hear(undefined);
    if (isNews) this.parts.emit('user-change', {});
  }

  async #open(): Promise<[SessionStore, Presence]> {
    const presence = this.#presence;
    if (this.#lifetime.signal.aborted) throw agentClosed();
    if (!presence) throw new AgentError('unauthorized', 'Sign in to use the assistant.');
    const { history } = presence.caller;
    if (!this.store) {
      const [scope, earlier] = await this.#scopeFor(presence.caller);
      if (presence.hasLeft || this.#lifetime.signal.aborted) return this.#open();
      this.store = openUser(this.parts, presence, scope, earlier);
    }
    if (history === 'user' || (history === 'browser' && this.names.user)) {
      this.#lastScope = this.store.scope;
      rememberLastUser(this.names, this.#lastScope, history === 'user');
    }
    return [this.store, presence];
  }

  /** With the scope whose sessions are to move there. */
  async #scopeFor(caller: Caller): Promise<[scope: string, earlier?: string]> {
    const { id = '', history, now = Infinity } = caller;
    if (history === 'browser') return [scopeOf(this.names)];
    const { journal } = await this.parts.openJournal();
    if (history === 'tab') {
      const scope = tabScope(this.names, caller);
      writeItem('localStorage', `tab-scope:${scope}`, 'open');
      mover
        .load()
        .then((loaded) => loaded.deleteAbandonedTabs(journal, Math.min(now, Date.now()), scope))
        .catch(() => {});
      return [scope];
    }
    this.#firstId ??= id;
    const names = this.#firstId === id ? this.names : { ...this.names, user: '' };
    return [await verifiedScope(journal, names, id), names.user && scopeOf(names)];
  }
}
