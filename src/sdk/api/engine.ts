import { CurrentUser } from '../identity/current-user.js';
import type { AgentParts } from '../identity/open-user.js';
import type { Names } from '../identity/scopes.js';
import { type OpenJournal, openDefaultJournal } from '../journal/indexed-db-journal.js';
import { type Dialects, httpModel } from '../model/http-model.js';
import { attachValidator } from '../tools/validate.js';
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

export function startEngine({ settings: options, tools, emit, names }: Host): CurrentUser {
  const { journal, retentionDays = Infinity } = options();
  const dialects: Dialects = new Map();
  let storage: Promise<OpenJournal> | undefined = journal && Promise.resolve({ journal });

  // One object until `configure` is called, since what is derived from the settings is cached by their identity.
  let latest: { given: ResolvedOptions; settings: Settings } | undefined;
  function settings(): Settings {
    const given = options();
    if (latest?.given !== given) {
      const endpointModel = httpModel(given, given.recovery.stallMs, dialects);
      latest = { given, settings: { ...given, endpointModel } };
    }
    return latest.settings;
  }

  // A page's first date formatter takes tens of milliseconds to make, which would delay the first model request.
  globalThis.requestIdleCallback?.(() => new Intl.DateTimeFormat('en'));
  tools.forEachSchema(attachValidator);
  const openJournal = (): Promise<OpenJournal> => (storage ??= openDefaultJournal());
  const retentionMs = retentionDays * dayMs;
  return new CurrentUser({ settings, tools, emit, dialects, openJournal, retentionMs }, names);
}
