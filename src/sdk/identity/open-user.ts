import type { Settings } from '../api/settings.js';
import { AgentError, faultOf } from '../base/errors.js';
import type { OpenJournal } from '../journal/default-journal.js';
import type { AgentRuntime } from '../kernel/loop/runtime.js';
import { type Dialects, httpModel } from '../model/http-model.js';
import type { Model } from '../model/model.js';
import { ModelError } from '../model/model-error.js';
import { Tab } from '../presence/tab.js';
import { SessionStore } from '../session/session-store.js';
import type { Presence } from './active-user.js';
import { guardSession } from './guard-session.js';
import { mover } from './lazy-parts.js';
import { readItem, writeItem } from './web-storage.js';

/** What an agent has whoever is signed in. */
export interface AgentParts extends Pick<AgentRuntime, 'settings' | 'tools' | 'emit'> {
  dialects: Dialects;
  openJournal(): Promise<OpenJournal>;
  retentionMs: number;
}

/** One user's sessions, with a line to that user's other tabs and to no one else's. */
export function openUser(
  parts: AgentParts,
  presence: Presence,
  scope: string,
  earlier?: string,
): SessionStore {
  const { tools, retentionMs } = parts;
  let known: [given: Settings, own: Settings] | undefined;
  const runtime: AgentRuntime = {
    tools,
    tab: new Tab(scope),
    settings() {
      const given = parts.settings();
      if (!presence.hasSignIn) return given;
      if (known?.[0] !== given)
        known = [given, { ...given, endpointModel: modelFor(presence, given, parts.dialects) }];
      return known[1];
    },
    confirmUser: (signal) => presence.confirm(signal),
    // The outcome of a call that was in flight is not for the page to hear, now that it is someone else's.
    emit: (type, event) => presence.hasLeft || parts.emit(type, event),
  };
  return new SessionStore(runtime, scope, {
    openJournal: async () => moveEarlier(await parts.openJournal(), scope, earlier),
    // A device's clock may have jumped ahead, and the server's has not.
    expiredBefore: () => Math.min(Date.now(), presence.caller.now ?? Infinity) - retentionMs,
    guard: (session) => guardSession(session, presence),
  });
}

/** Brings along the sessions and the widget's draft of the `user` that the page sets. What cannot be moved now waits for the next load. */
async function moveEarlier(storage: OpenJournal, scope: string, earlier?: string): Promise<OpenJournal> {
  const { journal } = storage;
  if (!earlier) return storage;
  for (const kind of ['draft', 'files']) {
    const draft = readItem('sessionStorage', `${kind}:${earlier}`);
    if (draft) writeItem('sessionStorage', `${kind}:${scope}`, draft);
    writeItem('sessionStorage', `${kind}:${earlier}`);
  }
  try {
    for (const info of await journal.list(earlier))
      await (await mover.load()).moveSession(journal, [earlier, scope], info);
    return storage;
  } catch (error) {
    return { ...storage, notice: { code: 'history_not_moved', message: faultOf(error).message } };
  }
}

/** Names the user in each request. If a refusal means that they have left, their run is let go of before it can fail. */
function modelFor(presence: Presence, settings: Settings, dialects: Dialects): Model {
  const model = httpModel(settings, settings.recovery.stallMs, dialects, presence.caller.id);
  return {
    async *stream(request, signal) {
      try {
        yield* model.stream(request, signal);
      } catch (error) {
        const code = error instanceof AgentError ? error.code : '';
        if (/^(user_changed|unauthorized|forbidden|invalid_response)$/.test(code)) await presence.look();
        // The user is back already, or cannot be told just now.
        throw code === 'user_changed' ? new ModelError(code, (error as Error).message, true) : error;
      }
    },
  };
}
