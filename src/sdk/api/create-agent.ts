import { agentClosed } from '../base/errors.js';
import { Listeners } from '../base/waiting.js';
import { listTools, ToolRegistry } from '../tools/registry.js';
import type { Agent, AgentEvents } from './agent.js';
import type { Engine } from './engine.js';
import { engineCode } from './lazy-engine.js';
import { allowedAddress, openPage } from './navigation.js';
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

  let engine: Engine | undefined;
  let isClosed = false;

  /** Calls that wait for the engine's code wait on one promise, so they run in the order that they were made. */
  async function withEngine<Result>(work: (engine: Engine) => Promise<Result>): Promise<Result> {
    if (!engine) {
      const { startEngine } = await engineCode.load();
      engine ??= startEngine({ settings: () => settings, tools: registry, emit, names });
      if (isClosed) engine.close();
    }
    return work(engine);
  }
  const unlessClosed: typeof withEngine = (work) =>
    isClosed ? Promise.reject(agentClosed()) : withEngine(work);

  return {
    get scope() {
      if (engine) return engine.scope();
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
      if (isNewEndpoint || settings.headers !== before.headers) engine?.reconnect(isNewEndpoint);
    },
    session: (id) => unlessClosed((engine) => engine.session(id)),
    newSession: (options) => unlessClosed((engine) => engine.newSession(options)),
    sessions: () => unlessClosed((engine) => engine.sessions()),
    renameSession: (id, title) => unlessClosed((engine) => engine.renameSession(id, title)),
    exportSession: (id) => unlessClosed((engine) => engine.exportSession(id)),
    deleteSession: (id) => unlessClosed((engine) => engine.deleteSession(id)),
    importSession: (data) => unlessClosed((engine) => engine.importSession(data)),
    unclaimedSessions: () => unlessClosed((engine) => engine.unclaimedSessions()),
    claimSession: (id) => unlessClosed((engine) => engine.claimSession(id)),
    signOut: () => withEngine((engine) => engine.signOut()),
    navigate: (url) => void openPage(allowedAddress(url, settings), settings),
    close() {
      isClosed = true;
      engine?.close();
    },
    on: (wanted, listener) =>
      events.subscribe(({ type, event }) => type === wanted && listener(event as never)),
  };
}
