import { Listeners } from '../base/waiting.js';
import { CurrentUser } from '../identity/current-user.js';
import { importer } from '../identity/lazy-parts.js';
import type { AgentParts } from '../identity/open-user.js';
import { type OpenJournal, openDefaultJournal } from '../journal/default-journal.js';
import { allowedAddress, openPage } from '../kernel/loop/navigate.js';
import type { Dialects } from '../model/http-model.js';
import { canRun, ToolRegistry } from '../tools/registry.js';
import { infoOf } from '../tools/tool-info.js';
import type { Agent, AgentEvents } from './agent.js';
import type { AgentOptions } from './options.js';
import { resolveSettings } from './settings.js';

const dayMs = 86_400_000;

/** Makes an agent. It touches no storage and no network until a session is opened. Throws on a bad option. */
export function createAgent(options: AgentOptions): Agent {
  let given = { ...options };
  const dialects: Dialects = new Map();
  let settings = resolveSettings(given, dialects);
  const { tools = [], name = 'default', tenant = '', user = '', journal, retentionDays = Infinity } = given;
  const registry = new ToolRegistry();
  for (const tool of tools) registry.register(tool);

  const events = new Listeners<{ type: keyof AgentEvents; event: unknown }>();
  let storage: Promise<OpenJournal> | undefined = journal && Promise.resolve({ journal });
  const parts: AgentParts = {
    settings: () => settings,
    tools: registry,
    emit: (type, event) => events.emit({ type, event }),
    dialects,
    openJournal: () => (storage ??= openDefaultJournal()),
    retentionMs: retentionDays * dayMs,
  };
  registry.changes.subscribe(() => parts.emit('tools-change', {}));
  const current = new CurrentUser(parts, { name, tenant: String(tenant), user: String(user) });

  return {
    get scope() {
      return current.store?.scope;
    },
    registerTool: (tool) => registry.register(tool),
    tools: () => registry.list().filter(canRun).map(infoOf),
    configure(changes) {
      const before = settings;
      settings = resolveSettings(given, dialects, changes);
      given = { ...given, ...changes };
      const isNewEndpoint = settings.endpoint !== before.endpoint;
      if (isNewEndpoint || settings.headers !== before.headers) current.reconnect(isNewEndpoint);
    },
    session: (id) => current.use((store) => store.open(id)),
    newSession: (options) => current.use((store) => store.create(options?.id)),
    sessions: () => current.use((store) => store.list()),
    renameSession: (id, title) => current.use((store) => store.rename(id, title)),
    exportSession: (id) => current.use((store) => store.export(id)),
    deleteSession: (id) => current.use((store) => store.delete(id)),
    importSession: (data) =>
      current.use(async (store) => store.add((await importer.load()).importRecords(data))),
    unclaimedSessions: () => current.unclaimed(),
    claimSession: (id) => current.claim(id),
    signOut: () => current.signOut(),
    navigate: (url) => void openPage(allowedAddress(url, settings), settings),
    close: () => current.close(),
    on: (wanted, listener) =>
      events.subscribe(({ type, event }) => type === wanted && listener(event as never)),
  };
}
