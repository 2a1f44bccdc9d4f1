import { CurrentUser } from '../identity/current-user.js';
import type { AgentParts } from '../identity/open-user.js';
import type { Names } from '../identity/scopes.js';
import { type OpenJournal, openDefaultJournal } from '../journal/indexed-db-journal.js';
import { type Dialects, httpModel } from '../model/http-model.js';
import { attachValidator } from '../tools/validate.js';
import type { Agent } from './agent.js';
import type { ResolvedOptions, Settings } from './settings.js';

// The entry of the engine's chunk: identity, sessions, the journal, the kernel, the model and argument validation.

export { indexedDbJournal } from '../journal/indexed-db-journal.js';
export { endpointUrl, postToEndpoint } from '../model/post-to-endpoint.js';

const dayMs = 86_400_000;

/** What an agent holds before its engine has loaded, and then shares with it. */
interface Host extends Pick<AgentParts, 'tools' | 'emit'> {
  settings(): ResolvedOptions;
  names: Names;
}

export interface Engine
  extends Omit<Agent, 'scope' | 'registerTool' | 'tools' | 'configure' | 'navigate' | 'on'> {
  scope(): string | undefined;
  /** Called when the endpoint or the headers have changed. */
  reconnect(isNewEndpoint: boolean): void;
}

export function startEngine({ settings: options, tools, emit, names }: Host): Engine {
  const { journal, retentionDays = Infinity } = options();
  const dialects: Dialects = new Map();
  let storage: Promise<OpenJournal> | undefined = journal && Promise.resolve({ journal });

  // The kernel caches by the identity of the settings, so they stay one object until `configure` is called.
  let latest: { given: ResolvedOptions; settings: Settings } | undefined;
  function settings(): Settings {
    const given = options();
    if (latest?.given !== given) {
      const endpointModel = httpModel(given, given.recovery.stallMs, dialects);
      latest = { given, settings: { ...given, endpointModel } };
    }
    return latest.settings;
  }

  tools.forEachSchema(attachValidator);
  const openJournal = (): Promise<OpenJournal> => (storage ??= openDefaultJournal());
  const retentionMs = retentionDays * dayMs;
  const current = new CurrentUser({ settings, tools, emit, dialects, openJournal, retentionMs }, names);

  return {
    scope: () => current.store?.scope,
    reconnect: (isNewEndpoint) => current.reconnect(isNewEndpoint),
    session: (id) => current.session(id),
    newSession: (options) => current.use((store) => store.create(options?.id)),
    sessions: () => current.use((store) => store.list()),
    renameSession: (id, title) => current.use((store) => store.rename(id, title)),
    exportSession: (id) => current.use((store) => store.export(id)),
    deleteSession: (id) => current.use((store) => store.delete(id)),
    importSession: (data) => current.use((store) => store.import(data)),
    unclaimedSessions: () => current.unclaimed(),
    claimSession: (id) => current.claim(id),
    signOut: () => current.signOut(),
    close: () => current.close(),
  };
}
