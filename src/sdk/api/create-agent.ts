import { agentClosed } from '../base/errors.js';
import { Listeners } from '../base/waiting.js';
import type { CurrentUser } from '../identity/current-user.js';
import { listTools, ToolRegistry } from '../tools/registry.js';
import type { Agent, AgentEvents } from './agent.js';
import { engineCode } from './lazy-engine.js';
import { allowedAddress, loadPage } from './navigation.js';
import type { AgentOptions } from './options.js';
import { resolveSettings } from './settings.js';

/**
 * Makes an agent. Throws on a bad option or tool. It touches no storage and no network until a method
 * that returns a promise is called, which also fetches the engine's code.
 */
export function createAgent(options: AgentOptions): Agent {
  let given = { ...options };
  let settings = resolveSettings(given);
  const { tools = [], name = 'default', tenant = '', user = '' } = given;
  const names = { name, tenant: String(tenant), user: String(user) };
  const registry = new ToolRegistry();
  for (const tool of tools) registry.register(tool);

  const events = new Listeners<{ type: keyof AgentEvents; event: unknown }>();
  const emit = (type: keyof AgentEvents, event: unknown): void => events.emit({ type, event });
  registry.changes.subscribe(() => emit('tools-change', {}));

  /** Set once the engine has started. */
  let current: CurrentUser | undefined;
  let isClosed = false;

  /** Calls that wait for the engine's code wait on one promise, so they run in the order that they were made. */
  async function withEngine<Result>(work: (current: CurrentUser) => Promise<Result>, evenIfClosed = false) {
    if (isClosed && !evenIfClosed) throw agentClosed();
    if (!current) {
      const { startEngine } = await engineCode.load();
      current ??= startEngine({ settings: () => settings, tools: registry, emit, names });
      if (isClosed) current.close();
    }
    return work(current);
  }
  const withStore: CurrentUser['use'] = (work) => withEngine((current) => current.use(work));

  return {
    get scope() {
      if (current) return current.store?.scope;
      // With no endpoint there is no sign-in to wait for.
      return settings.endpoint ? undefined : JSON.stringify(Object.values(names));
    },
    registerTool: (tool) => registry.register(tool),
    tools: () => listTools(registry),
    configure(changes) {
      const before = settings;
      settings = resolveSettings(given, changes);
      given = { ...given, ...changes };
      const isNewEndpoint = settings.endpoint !== before.endpoint;
      if (isNewEndpoint || settings.headers !== before.headers) current?.reconnect(isNewEndpoint);
    },
    session: (id) => withEngine((current) => current.session(id)),
    newSession: (options) => withStore((store) => store.create(options?.id)),
    sessions: () => withStore((store) => store.list()),
    renameSession: (id, title) => withStore((store) => store.rename(id, title)),
    exportSession: (id) => withStore((store) => store.export(id)),
    deleteSession: (id) => withStore((store) => store.delete(id)),
    importSession: (data) => withStore((store) => store.import(data)),
    unclaimedSessions: () => withEngine((current) => current.unclaimed()),
    claimSession: (id) => withEngine((current) => current.claim(id)),
    tasks: () => withStore((store) => store.tasks()),
    saveTask: (task) => withStore((store) => store.saveTask(task)),
    deleteTask: (id) => withStore((store) => store.deleteTask(id)),
    checkTask: (task) => withStore((store) => store.checkTask(task)),
    signOut: () => withEngine((current) => current.signOut(), true),
    navigate: (url) => void (settings.navigate ?? loadPage)(allowedAddress(url, settings)),
    close() {
      isClosed = true;
      current?.close();
    },
    on: (wanted, listener) =>
      events.subscribe(({ type, event }) => type === wanted && listener(event as never)),
  };
}
