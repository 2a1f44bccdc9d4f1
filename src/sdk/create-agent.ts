import type { Agent, AgentEvents } from './agent.js';
import { openDefaultJournal } from './journal/default-journal.js';
import { LazyPart } from './lazy-part.js';
import type { Dialects } from './model/http-model.js';
import type { AgentOptions } from './options.js';
import { allowedAddress, openPage } from './run/navigate.js';
import type { AgentRuntime } from './run/runtime.js';
import { SessionStore } from './session/session-store.js';
import { resolveSettings } from './settings.js';
import { Tab } from './tabs/tab.js';
import { canRun, ToolRegistry } from './tools/registry.js';
import { infoOf } from './tools/tool-info.js';
import { Listeners } from './waiting.js';

const dayMs = 86_400_000;
const importer = new LazyPart('importing', () => import('./session/import-records.js'));

/** Makes an agent. It touches no storage and no network until a session is opened. Throws on a bad option. */
export function createAgent(options: AgentOptions): Agent {
  let given = { ...options };
  const dialects: Dialects = new Map();
  let settings = resolveSettings(given, dialects);
  const { tools = [], name = 'default', tenant = '', user = '', journal, retentionDays = Infinity } = given;
  const registry = new ToolRegistry();
  for (const tool of tools) registry.register(tool);

  // As JSON, no two triples can run together into the same text.
  const scope = JSON.stringify([name, String(tenant), String(user)]);
  const events = new Listeners<{ type: keyof AgentEvents; event: unknown }>();
  const tab = new Tab(scope);
  const runtime: AgentRuntime = {
    settings: () => settings,
    tools: registry,
    tab,
    confirmUser: async () => true,
    emit: (type, event) => events.emit({ type, event }),
  };
  registry.changes.subscribe(() => runtime.emit('tools-change', {}));
  const store = new SessionStore(
    runtime,
    scope,
    journal ? async () => ({ journal }) : openDefaultJournal,
    retentionDays * dayMs,
  );

  return {
    registerTool: (tool) => registry.register(tool),
    tools: () => registry.list().filter(canRun).map(infoOf),
    configure(changes) {
      settings = resolveSettings(given, dialects, changes);
      given = { ...given, ...changes };
    },
    session: (id) => store.open(id),
    newSession: (options) => store.create(options?.id),
    sessions: () => store.list(),
    renameSession: (id, title) => store.rename(id, title),
    exportSession: (id) => store.export(id),
    deleteSession: (id) => store.delete(id),
    importSession: async (data) => store.add((await importer.load()).importRecords(data)),
    signOut: () => store.deleteAll(),
    navigate: (url) => void openPage(allowedAddress(url, settings), settings),
    close() {
      tab.close();
      store.close();
    },
    on: (wanted, listener) =>
      events.subscribe(({ type, event }) => type === wanted && listener(event as never)),
  };
}
