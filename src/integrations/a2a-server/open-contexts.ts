import { createHash } from 'node:crypto';
import { ProxyError } from '../../proxy/proxy-error.js';
import type { Agent, AgentOptions, CallState, Identity, RunState, Session, Tool } from '../../sdk/index.js';
import { createAgent } from '../../sdk/index.js';
import { type A2aServerOptions, maxReferences } from './options.js';

/** One request's verified caller, with the agent's options for that caller. */
export interface Caller {
  /** The journal scope of this caller: the agent's name, the tenant and the user. It is part of every key. */
  owner: string;
  options: AgentOptions & Pick<A2aServerOptions, 'journal'>;
  artifactOf: A2aServerOptions['artifactOf'];
  contexts: OpenContexts;
  /** Aborts when the request is over. */
  signal: AbortSignal;
}

interface OpenContext {
  owner: string;
  agent: Agent;
  session?: Session;
  settings: object;
  tools?: readonly Tool[];
  unregister: (() => void)[];
  requests: number;
  timer?: NodeJS.Timeout;
}

/** A run resumes only when its caller sends a request, so none is too old, and no other process is likely to be driving it. */
const recovery = { oldAfterMs: Number.MAX_SAFE_INTEGER, takeoverMs: 1000 };

export const shuttingDown = () => new ProxyError(503, 'shutting_down', 'The agent is shutting down.');

export const tooManyTasks = () => tooMany('too_many_tasks', 'You have too many unfinished tasks.');

const tooMany = (code: string, message: string) =>
  new ProxyError(429, code, message, { headers: { 'retry-after': '5' } });

/** The runs that are using the model or tools, or are about to. */
function busyRuns({ session }: OpenContext): string[] {
  const state = session?.state;
  const isHeldUp = state?.pending.some(({ kind }) => kind !== 'outside-approval');
  const isBusy = (run: RunState) =>
    run.status === 'running' ||
    (run.status === 'queued' && !isHeldUp) ||
    (run.status === 'waiting' && runningCalls(run).length > 0);
  return state?.runs.filter(isBusy).map(({ id }) => id) ?? [];
}

/** The contexts in memory, each with an agent of its own. Evicting one loses nothing: the journal has it. */
export class OpenContexts {
  readonly #open = new Map<string, OpenContext>();
  /** One entry for each task that has been let in and may not be in the journal yet. */
  readonly #arriving = new Set<{ owner: string; runId: string }>();
  #isClosed = false;

  constructor(
    private readonly server: A2aServerOptions,
    private readonly limits: { maxOpenContexts: number; maxTasksPerCaller: number; idleTimeoutMs: number },
    readonly report: (error: unknown) => void,
  ) {}

  callerOf(identity: Identity, signal: AbortSignal): Caller {
    const { journal, artifactOf } = this.server;
    const { user = '', tenant = '', roles } = identity;
    const given = typeof this.server.agent === 'function' ? this.server.agent(identity) : this.server.agent;
    const { name = 'a2a', userRoles = Array.isArray(roles) ? roles : [] } = given;
    const own = { name, tenant, user, identity, userRoles, journal };
    const options = { ...given, ...own, recovery: { ...recovery, ...given.recovery } };
    return { owner: JSON.stringify([name, tenant, user]), options, artifactOf, contexts: this, signal };
  }

  get size(): number {
    return this.#open.size;
  }

  /** The caller's session, acting as this request's identity from now on. Only the caller's scope is read. */
  async open(caller: Caller, id: string, { create = false } = {}): Promise<Session | undefined> {
    if (this.#isClosed) throw shuttingDown();
    caller.signal.throwIfAborted();
    if (!isContextId(id)) return undefined;
    const key = caller.owner + id;
    // A context with an open request cannot be evicted, so one caller must not hold them all.
    const held = this.#ownedBy(caller).filter(({ requests }) => requests).length;
    if (!this.#open.get(key)?.requests && held >= 2 * this.limits.maxTasksPerCaller + maxReferences)
      throw tooMany('too_many_requests', 'You have too many requests open.');
    const context = this.#open.get(key) ?? this.#add(key, caller);
    clearTimeout(context.timer);
    context.requests++;
    caller.signal.addEventListener('abort', () => this.#release(key, context), { once: true });
    applyOptions(context, caller.options);
    try {
      context.session = await (create ? context.agent.newSession({ id }) : context.agent.session(id));
      return context.session;
    } catch (error) {
      if (Object(error).code === 'no_such_session') return undefined;
      throw error;
    }
  }

  /** Counts a task against `maxTasksPerCaller` until the returned function is called. By then it must be in the journal. */
  admit(caller: Caller, runId: string): () => void {
    const others = new Set(this.#ownedBy(caller).flatMap(busyRuns));
    for (const each of this.#arriving) if (each.owner === caller.owner) others.add(each.runId);
    others.delete(runId);
    if (others.size >= this.limits.maxTasksPerCaller) throw tooManyTasks();
    const arrival = { owner: caller.owner, runId };
    this.#arriving.add(arrival);
    return () => void this.#arriving.delete(arrival);
  }

  get isBusy(): boolean {
    return [...this.#open.values()].some((context) => busyRuns(context).length > 0);
  }

  close(): void {
    this.#isClosed = true;
    for (const key of this.#open.keys()) this.#drop(key);
  }

  #ownedBy({ owner }: Caller): OpenContext[] {
    return [...this.#open.values()].filter((context) => context.owner === owner);
  }

  #add(key: string, { owner, options }: Caller): OpenContext {
    if (this.#open.size >= this.limits.maxOpenContexts) {
      const [idle] = [...this.#open].find(([, context]) => isIdle(context)) ?? [];
      if (!idle) throw tooMany('busy', 'The agent is busy. Try again shortly.');
      this.#drop(idle);
    }
    const agent = createAgent({ ...options, tools: [] });
    agent.on('run-end', ({ status, error, id }) => {
      if (status === 'failed')
        this.report(new Error(`Run ${id} failed: ${error?.message}`, { cause: error }));
    });
    const context = { owner, agent, settings: {}, unregister: [], requests: 0 };
    this.#open.set(key, context);
    return context;
  }

  #release(key: string, context: OpenContext): void {
    if (--context.requests || this.#isClosed) return;
    const dropIfIdle = () => isIdle(context) && this.#drop(key);
    if (context.session) context.timer = setInterval(dropIfIdle, this.limits.idleTimeoutMs).unref();
    else this.#drop(key);
  }

  #drop(key: string): void {
    const context = this.#open.get(key);
    clearInterval(context?.timer);
    context?.agent.close();
    this.#open.delete(key);
  }
}

const isIdle = (context: OpenContext): boolean => !context.requests && !busyRuns(context).length;

/** Gives a context's agent this request's options. No setting or tool that an earlier request was granted is kept. */
function applyOptions(context: OpenContext, options: AgentOptions): void {
  const { tools, name, tenant, user, journal, sync, retentionDays, ...settings } = options;
  const cleared = Object.fromEntries(Object.keys(context.settings).map((key) => [key, undefined]));
  context.agent.configure({ ...cleared, ...settings });
  context.settings = settings;
  if (tools === context.tools) return;
  for (const unregister of context.unregister.splice(0)) unregister();
  context.tools = undefined;
  for (const tool of tools ?? []) context.unregister.push(context.agent.registerTool(tool));
  context.tools = tools;
}

/** A run's direct calls, and those of its scripts. */
export const callsOf = ({ parts }: RunState): CallState[] =>
  parts.flatMap((part): readonly CallState[] => {
    if (part.kind === 'plan') return part.plan.steps.flatMap((step) => step.calls);
    return part.kind === 'call' ? [part.call] : [];
  });

/** A run can wait for one answer while other calls of it are at work. */
export const runningCalls = (run: RunState): CallState[] =>
  callsOf(run).filter(({ status }) => status === 'running');

/** The same parts always give the same id, which is how a repeated message finds its task. */
export const derivedId = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

/** Nothing else that a caller sends is ever handed to the journal as an id. */
export const isContextId = (id: string): boolean => /^[0-9a-f]{32}$/.test(id);

// The messages of each context, in a scope beside the caller's sessions. They make a task's history, and bind each
// answer to its question: otherwise an "Approve" that is delivered twice would approve the next question too.

export type LoggedMessage = {
  /** Derived from the messageId. */
  message: string;
  run?: string;
  messageId?: string;
  /** For an answer: its words, and the id and words of its question. A task's first words are in its run. */
  text?: string;
  question?: string;
  asked?: string;
};

const scopeOf = ({ owner }: Caller): string => JSON.stringify(['a2a-answers', ...JSON.parse(owner)]);

export const readMessages = async (caller: Caller, contextId: string): Promise<LoggedMessage[]> =>
  (await caller.options.journal.read(scopeOf(caller), contextId, 0)) as LoggedMessage[];

export const findRepeat = (log: LoggedMessage[], { message, run, text }: LoggedMessage) =>
  log.find((each) => each.message === message && (!each.run || (each.run === run && each.text === text)));

/** Records a message unless it has come before. Gives its record from the first time that it came. */
export async function logMessage(caller: Caller, contextId: string, entry: LoggedMessage) {
  // An append loses only to another that succeeds, so this many are enough for a context's concurrent requests.
  for (let attempt = 0; attempt < 100; attempt++) {
    const log = await readMessages(caller, contextId);
    const earlier = findRepeat(log, entry);
    if (earlier) return earlier;
    const info = { id: contextId, title: '', createdAt: Date.now(), updatedAt: Date.now() };
    if (await caller.options.journal.append(scopeOf(caller), info, log.length, [entry])) return entry;
  }
  throw new Error('The journal refused every attempt to record a message.');
}

/** Deletes the logs of contexts that `retentionDays` has removed. */
export async function pruneMessages(caller: Caller): Promise<void> {
  const { journal } = caller.options;
  const logs = await journal.list(scopeOf(caller));
  const kept = new Set((await journal.list(caller.owner)).map(({ id }) => id));
  for (const { id } of logs) if (!kept.has(id)) await journal.delete(scopeOf(caller), id);
}
