import type { Session } from '../api/agent.js';
import type { RunResult, SessionState } from '../api/session-state.js';
import type { ResolvedOptions, Settings } from '../api/settings.js';
import { AgentError, type Fault, faultOf } from '../base/errors.js';
import { LazyPart } from '../base/lazy-part.js';
import { Listeners } from '../base/waiting.js';
import type { OpenJournal } from '../journal/indexed-db-journal.js';
import type { AgentRuntime } from '../kernel/loop/runtime.js';
import { type Dialects, httpModel } from '../model/http-model.js';
import type { Model } from '../model/model.js';
import { ModelError } from '../model/model-error.js';
import { Tab } from '../presence/tab.js';
import { unrecorded } from '../session/create-session.js';
import { SessionStore } from '../session/session-store.js';
import type { Connection } from '../tools/context.js';
import { forgetDrafts, moveSession, type Names, scopeOf } from './scopes.js';
import type { ActiveUser } from './sign-in.js';
import { readItem, writeItem } from './web-storage.js';

/** The parts of an agent that stay the same whoever is signed in. */
export interface AgentParts extends Pick<AgentRuntime, 'tools' | 'emit'> {
  settings(): ResolvedOptions;
  dialects: Dialects;
  /** With a session server, this is the device's own journal. */
  openJournal(): Promise<OpenJournal>;
  /** The session server's address and headers, if there is one. */
  server?(): Connection;
}

/** Whose sessions are to be opened. */
export interface Owner {
  scope: string;
  /** Set if the page names a `user` for the one whom the endpoint has verified. Their sessions move to `scope`. */
  names?: Names;
}

export const syncCode = new LazyPart('the session server', () => import('../sync/open-synced.js'));

/** Opens one user's sessions, with a channel to that user's other tabs alone. `close` is for when they sign out. */
export function openUser(
  parts: AgentParts,
  user: ActiveUser,
  { scope, names }: Owner,
  close: () => void,
): SessionStore {
  const connection = user.caller.history === 'tab' ? undefined : parts.server;
  const retentionMs = ((!connection && parts.settings().retentionDays) || Infinity) * 86_400_000;
  const leave = (): void => {
    if (user.hasLeft) return;
    forgetDrafts(scope);
    close();
  };
  // One object until `configure` is called, since what is derived from the settings is cached by their identity.
  let known: [given: ResolvedOptions, own: Settings] | undefined;
  const runtime: AgentRuntime = {
    tools: parts.tools,
    tab: new Tab(scope),
    settings() {
      const given = parts.settings();
      if (known?.[0] !== given)
        known = [given, { ...given, endpointModel: modelFor(user, given, parts.dialects) }];
      return known[1];
    },
    confirmUser: (signal) => user.confirm(signal),
    // Once the user has left, the page may be someone else's, and must not learn the outcome of a call in flight.
    emit: (type, event) => user.hasLeft || parts.emit(type, event),
  };
  return new SessionStore(runtime, scope, {
    async openJournal() {
      const device = await moveEarlier(await parts.openJournal(), scope, names && scopeOf(names));
      if (!connection) return device;
      const id = user.hasSignIn ? user.caller.id : undefined;
      const check = (): Promise<boolean> => user.check();
      return (await syncCode.load()).openSynced(device, runtime, {
        connection,
        scope,
        id,
        names,
        check,
        leave,
      });
    },
    onSignOut: connection && leave,
    // The earlier of the two clocks, so that a device whose clock has jumped ahead deletes nothing too soon.
    expiredBefore: () => Math.min(Date.now(), user.caller.now ?? Infinity) - retentionMs,
    guard: (session) => guardSession(session, user),
  });
}

/** Moves the sessions and the widget's draft of the page's `user` to the verified user. What fails waits for the next load. */
async function moveEarlier(storage: OpenJournal, scope: string, earlier?: string): Promise<OpenJournal> {
  const { journal } = storage;
  if (!earlier) return storage;
  for (const kind of ['draft', 'files']) {
    const draft = readItem('sessionStorage', `${kind}:${earlier}`);
    if (draft) writeItem('sessionStorage', `${kind}:${scope}`, draft);
    writeItem('sessionStorage', `${kind}:${earlier}`);
  }
  try {
    for (const info of await journal.list(earlier)) await moveSession(journal, [earlier, scope], info);
    return storage;
  } catch (error) {
    return { ...storage, notice: { code: 'history_not_moved', message: faultOf(error).message } };
  }
}

/** Names the user in each request. After a refusal it checks who is signed in, so that a sign-out fails no run. */
function modelFor(user: ActiveUser, settings: ResolvedOptions, dialects: Dialects): Model {
  const id = user.hasSignIn ? user.caller.id : undefined;
  const model = httpModel(settings, settings.recovery.stallMs, dialects, () => !!user.caller.id, id);
  if (!user.hasSignIn) return model;
  return {
    async *stream(request, signal, ids) {
      try {
        yield* model.stream(request, signal, ids);
      } catch (error) {
        const code = error instanceof AgentError ? error.code : '';
        if (/^(user_changed|unauthorized|forbidden|invalid_response)$/.test(code)) await user.check();
        // If the run is still driven here, its user is back or cannot be verified just now, so the call may be retried.
        throw code === 'user_changed' ? new ModelError(code, (error as Error).message, true) : error;
      }
    },
  };
}

export const userChanged: Fault = {
  code: 'user_changed',
  message: 'The user has signed out. Their conversation is kept, and carries on when they are back.',
};
const userUnverified: Fault = {
  code: 'user_unverified',
  message: 'The endpoint cannot say who is signed in. Nothing more is done until it can.',
};

/**
 * Restricts a session to its user. Each action first checks who is signed in, or what a stranger asked for would run
 * later in the user's name. Once the user has left, the session shows nothing.
 */
function guardSession(session: Session, user: ActiveUser): Session {
  const listeners = new Listeners<SessionState>();
  const view = (): SessionState => {
    if (user.hasLeft) return { id: session.id, title: '', runs: [], pending: [], notice: userChanged };
    return user.isUnverified ? { notice: userUnverified, ...session.state } : session.state;
  };
  let state = view();
  const publish = (): void => {
    state = view();
    listeners.emit(state);
  };
  session.subscribe(publish);
  user.changes.subscribe(publish);

  const stopped = (): RunResult => unrecorded('', 'stopped', userChanged);
  const refuse = (): never => {
    throw new AgentError(userChanged.code, userChanged.message);
  };
  const guard =
    <Args extends unknown[], Result>(
      precheck: 'check' | 'verify' | 'afterChecks',
      action: (...args: Args) => Promise<Result>,
      otherwise: () => Result,
    ) =>
    async (...args: Args): Promise<Result> => {
      if ((user.hasSignIn && !(await user[precheck]())) || user.hasLeft) return otherwise();
      const result = await action(...args);
      const isCutShort = user.hasLeft && Object(result).reason === 'agent_closed';
      return isCutShort ? { ...result, reason: userChanged.code, error: userChanged } : result;
    };

  return {
    id: session.id,
    get state() {
      return state;
    },
    subscribe: listeners.subscribe,
    // A message is kept while the connection is down. What it starts waits for the user to be confirmed.
    send: guard('check', session.send, stopped),
    edit: guard('check', session.edit, stopped),
    regenerate: guard('check', session.regenerate, stopped),
    rate: guard('check', session.rate, refuse),
    report: guard('check', session.report, refuse),
    rename: guard('check', session.rename, refuse),
    export: guard('check', session.export, refuse),
    callTool: guard('check', session.callTool, refuse),
    toTask: guard('check', session.toTask, refuse),
    runTask: guard('check', session.runTask, stopped),
    resume: guard('check', session.resume, stopped),
    continue: guard('check', session.continue, stopped),
    respond: guard('verify', session.respond, () => false),
    checkAnswer: guard('check', session.checkAnswer, () => undefined),
    undo: guard('verify', session.undo, stopped),
    approve: guard('verify', session.approve, () => false),
    deny: guard('check', session.deny, () => false),
    stop: guard('afterChecks', session.stop, () => {}),
  };
}
