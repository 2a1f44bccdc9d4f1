import type { Session } from '../api/agent.js';
import { AgentError, agentClosed } from '../base/errors.js';
import { sleep } from '../base/waiting.js';
import type { SessionInfo } from '../journal/journal.js';
import { storageError } from '../journal/session-log.js';
import { readAhead } from '../session/session-list.js';
import { importer, noSuchSession, type SessionStore } from '../session/session-store.js';
import type { Caller } from './ask-identity.js';
import { watchSignIn } from './ask-identity.js';
import { type AgentParts, type Owner, openUser, userChanged } from './open-user.js';
import * as scopes from './scopes.js';
import { ActiveUser, SignIn } from './sign-in.js';
import { lastUserScope, rememberLastUser, writeItem } from './web-storage.js';

const signOutMs = 3000;

/** The sessions of whoever is signed in. They are closed as soon as the endpoint names someone else, or nobody. */
export class CurrentUser {
  store?: SessionStore;

  readonly #signIn: SignIn;
  readonly #lifetime = new AbortController();
  #user?: ActiveUser;
  #lastOpening: Promise<unknown> = Promise.resolve();
  /** The first verified id. The page's `user` counts only for that one, since it does not change when the cookie does. */
  #firstId?: string;
  /** The scope of the last user whose sessions were opened, whether verified or set by the page. */
  #lastScope?: string;
  /** Whether the page was left with no sessions, and so needs a `user-change` event once someone is signed in. */
  #wasRefused = false;
  #checkSoon?: () => void;
  /** Nothing is opened until it resolves. */
  #signingOut?: Promise<void>;

  constructor(
    private readonly parts: AgentParts,
    private readonly names: scopes.Names,
  ) {
    this.#signIn = new SignIn(names.name, parts.settings, (caller) => this.#onAnswer(caller));
    if (parts.settings().endpoint) return;
    this.#user = new ActiveUser({ history: 'browser' }, this.#signIn, this.#lifetime.signal);
    this.store = openUser(parts, this.#user, { scope: scopes.scopeOf(names) }, this.#closeUser);
  }

  /** Works on the sessions of whoever turns out to be signed in. Rejects if nobody is, or if they leave meanwhile. */
  async use<Result>(work: (store: SessionStore, user: ActiveUser) => Promise<Result>): Promise<Result> {
    if (this.#signingOut) await this.#signingOut;
    if (this.#lifetime.signal.aborted) throw agentClosed();
    this.#checkSoon ??= watchSignIn(this.names.name, () => this.#check(), this.#lifetime.signal);
    // An endpoint that has said that the site has no sign-in is not asked again.
    const asked = this.#user?.caller.id && !this.#user.hasSignIn ? undefined : this.#signIn.ask();
    const opening = Promise.allSettled([this.#lastOpening, asked]).then(async () => {
      await asked;
      return this.#open();
    });
    this.#lastOpening = opening;
    const [store, user] = await opening.catch((error) => {
      this.#wasRefused ||= !this.#user;
      this.#retryIfUnanswered();
      throw storageError(error);
    });
    return work(store, user).finally(() => {
      if (user.hasLeft) throw new AgentError(userChanged.code, userChanged.message);
    });
  }

  /** The first time, the likely user's session is read while the endpoint is asked. Only its owner's store can use it. */
  session(id?: string): Promise<Session> {
    const { names, parts } = this;
    const read = async () => {
      const { journal, isDefault } = await parts.openJournal();
      return isDefault && !parts.server
        ? readAhead(journal, lastUserScope(names) ?? scopes.scopeOf(names), id)
        : undefined;
    };
    const isFirst = !this.store && !this.#checkSoon;
    const ahead = isFirst ? read().catch(() => undefined) : undefined;
    return this.use((store) => store.open(id, ahead));
  }

  unclaimed(): Promise<Pick<SessionInfo, 'id' | 'updatedAt'>[]> {
    return this.use(async (store, user) =>
      (await this.#unclaimed(store, user)).map(({ id, updatedAt }) => ({ id, updatedAt })),
    );
  }

  claim(id: string): Promise<Session> {
    return this.use(async (store, user) => {
      const info = (await this.#unclaimed(store, user)).find((other) => other.id === id);
      const { journal } = await this.parts.openJournal();
      const { importRecords } = await importer.load();
      const moved =
        info &&
        (await scopes
          .moveSession(journal, [this.#noUserScope, store.scope], info, (records) =>
            importRecords({ type: 'agent-chat-session', records }),
          )
          .catch((error) => Promise.reject(storageError(error))));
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
      ? await scopes.verifiedScope(journal, names, caller.id as string)
      : (this.#lastScope ?? lastUserScope(names));
    const wiped = new Set([named, this.store?.scope]);
    if (names.user || (caller ? caller.history === 'browser' : !named && !this.#signIn.hasSignedOut))
      wiped.add(scopes.scopeOf(names));
    if (caller?.history === 'tab') wiped.add(scopes.tabScope(names, caller));
    const { store } = this;
    await store?.flush();
    for (const scope of wiped) {
      if (!scope) continue;
      const own = scope === store?.scope ? store : undefined;
      if (!this.parts.server || scopes.isTabScope(scope)) await scopes.wipeScope(journal, scope, own);
      else {
        const leaving = scopes.leaveScope(journal, scope);
        if (own && own === this.store) this.#closeUser();
        await leaving;
      }
    }
  }

  /** A page drops its credentials only after `signOut`. Until then, the server would give the sessions straight back. */
  readonly #closeUser = (): void => {
    this.#signingOut = sleep(signOutMs, this.#lifetime.signal).then(() => {
      this.#signingOut = undefined;
    });
    this.#onAnswer();
  };

  /** Call it when the endpoint or the headers have changed. */
  reconnect(isNewEndpoint: boolean): void {
    this.#signIn.expire();
    if (isNewEndpoint && this.#checkSoon) this.#signIn.ask().catch(() => {});
    else this.#checkSoon?.();
  }

  close(): void {
    this.#lifetime.abort();
    this.store?.close();
  }

  get #noUserScope(): string {
    return scopes.scopeOf({ ...this.names, user: '' });
  }

  async #unclaimed(store: SessionStore, { caller }: ActiveUser): Promise<SessionInfo[]> {
    const sessions = caller.history === 'user' ? await store.listOf(this.#noUserScope) : [];
    return sessions.filter(({ title }) => title);
  }

  #check(): void {
    const user = this.#user;
    if (!user || user.hasSignIn || user.isUnverified)
      this.#signIn.ask().catch(() => this.#retryIfUnanswered());
  }

  /** No event tells a page that its server is reachable again. */
  #retryIfUnanswered(): void {
    if (!this.#user && !this.#signIn.hasSignedOut) this.#checkSoon?.();
  }

  #onAnswer(caller?: Caller): void {
    if (this.#lifetime.signal.aborted) return;
    // The next visitor who is admitted with no user may be someone else, and gets a new scope.
    if (caller?.history !== 'tab') writeItem('sessionStorage', `tab:${this.names.name}`);
    const before = this.#user;
    const isSame = before?.hasSignIn ? before.caller.id === caller?.id : caller?.history === 'browser';
    if (caller && before && isSame) {
      before.update(caller);
      return;
    }
    const isChange = before || (caller && this.#wasRefused);
    this.store?.close();
    this.store = undefined;
    this.#user = caller && new ActiveUser(caller, this.#signIn, this.#lifetime.signal);
    this.#wasRefused = !caller;
    before?.update(undefined);
    if (isChange) this.parts.emit('user-change', {});
  }

  async #open(): Promise<[SessionStore, ActiveUser]> {
    const user = this.#user;
    if (this.#lifetime.signal.aborted) throw agentClosed();
    if (!user) throw new AgentError('unauthorized', 'Sign in to use the assistant.');
    const { history } = user.caller;
    if (!this.store) {
      const owner = await this.#ownerFor(user.caller);
      if (user.hasLeft || this.#lifetime.signal.aborted) return this.#open();
      this.store = openUser(this.parts, user, owner, this.#closeUser);
    }
    if (history === 'user' || (history === 'browser' && this.names.user)) {
      this.#lastScope = this.store.scope;
      rememberLastUser(this.names, this.#lastScope, history === 'user');
    }
    return [this.store, user];
  }

  async #ownerFor(caller: Caller): Promise<Owner> {
    const { id = '', history, now = Infinity } = caller;
    if (history === 'browser') return { scope: scopes.scopeOf(this.names) };
    const { journal } = await this.parts.openJournal();
    if (history === 'tab') {
      const scope = scopes.tabScope(this.names, caller);
      writeItem('localStorage', `tab-scope:${scope}`, 'open');
      scopes.deleteAbandonedTabs(journal, Math.min(now, Date.now()), scope).catch(() => {});
      return { scope };
    }
    this.#firstId ??= id;
    const names = this.#firstId === id ? this.names : { ...this.names, user: '' };
    return { scope: await scopes.verifiedScope(journal, names, id), ...(names.user && { names }) };
  }
}
