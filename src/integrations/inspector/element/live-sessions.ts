import type { ReactiveController, ReactiveControllerHost } from 'lit';
import { messageOf } from '../../../sdk/base/errors.js';
import { hasFunctions } from '../../../sdk/base/expectations.js';
import type { Agent, Session, SessionExport } from '../../../sdk/index.js';
import type { Trace } from '../trace/span.js';
import { traceInSlices } from '../trace/trace-session.js';

/** An agent, a session, or an `<agent-chat>`. */
export type InspectorSource = Agent | Session | { readonly agent: Agent };

/** A session that the inspector can show. An export does not hold its session's id. */
export interface Entry {
  key: string;
  sessionId?: string;
  isLive?: boolean;
  fileName?: string;
  data: SessionExport | string;
  trace: Trace;
}

interface Reading {
  entry?: Entry;
  problem?: string;
  updatedAt: number;
  readAt: number;
}

const pollMs = 500;
const mostSessions = 200;

/**
 * Keeps the traces of a source up to date. It only lists and exports, because opening a session would
 * resume it. It polls, since an agent has no event for most records, nor for another tab's.
 */
export class LiveSessions implements ReactiveController {
  entries: Entry[] = [];
  problems: string[] = [];

  #readings = new Map<string, Reading>();
  #followed?: Agent | Session;
  #seenState?: unknown;
  #timer?: ReturnType<typeof setInterval>;
  #isReading = false;

  constructor(
    private readonly host: ReactiveControllerHost,
    private readonly source: () => InspectorSource | undefined,
  ) {
    host.addController(this);
  }

  hostConnected(): void {
    this.#timer = setInterval(() => document.hidden || this.refresh(), pollMs);
  }

  hostDisconnected(): void {
    clearInterval(this.#timer);
  }

  async refresh(): Promise<void> {
    try {
      const followed = this.#resolve();
      if (followed !== this.#followed) {
        // Another user's sessions must not stay on show while this one's are read.
        this.#followed = followed;
        this.#seenState = undefined;
        this.#isReading = false;
        this.#publish(new Map());
      }
      if (followed && !this.#isReading) await this.#follow(followed);
    } catch (error) {
      this.#followed = undefined;
      this.#publish(new Map(), [`The sessions could not be read. ${messageOf(error)}`]);
    }
  }

  #resolve(): Agent | Session | undefined {
    const source = this.source();
    if (!source) return undefined;
    const followed = Object(source).agent ?? source;
    if (hasFunctions(followed, 'exportSession') || hasFunctions(followed, 'export')) return followed;
    // Its script may not have run yet.
    if (source instanceof Element && source.matches(':not(:defined)')) return undefined;
    throw new Error('The source must be an agent, a session or an <agent-chat>.');
  }

  async #follow(followed: Agent | Session): Promise<void> {
    const readings = new Map<string, Reading>();
    const problems: string[] = [];
    this.#isReading = true;
    try {
      if ('exportSession' in followed) {
        const sessions = await followed.sessions();
        if (sessions.length > mostSessions)
          problems.push(`Only the latest ${mostSessions} of ${sessions.length} sessions are read.`);
        for (const { id, updatedAt } of sessions.slice(0, mostSessions)) {
          const last = this.#readings.get(id);
          // Records of one millisecond can fall on either side of a read, so a fresh session is read again.
          const isCurrent = last?.updatedAt === updatedAt && Math.abs(last.readAt - updatedAt) > pollMs;
          const read = () => followed.exportSession(id);
          readings.set(id, isCurrent ? last : await this.#read(id, updatedAt, read));
        }
      } else if (followed.state.notice?.code !== 'session_deleted') {
        const { id, state } = followed;
        const last = state === this.#seenState && this.#readings.get(id);
        this.#seenState = state;
        readings.set(id, last || (await this.#read(id, 0, () => followed.export())));
      }
    } catch (error) {
      problems.push(`The sessions could not be read. ${messageOf(error)}`);
    }
    if (followed !== this.#followed) return;
    this.#isReading = false;
    this.#publish(readings, problems);
  }

  async #read(id: string, updatedAt: number, read: () => Promise<SessionExport>): Promise<Reading> {
    const times = { updatedAt, readAt: Date.now() };
    try {
      const data = await read();
      const { entry } = this.#readings.get(id) ?? {};
      if (entry && (entry.data as SessionExport).records.length === data.records.length)
        return { ...times, entry };
      return {
        ...times,
        entry: { key: `live ${id}`, sessionId: id, isLive: true, data, trace: await traceInSlices(data) },
      };
    } catch (error) {
      const isGone = Object(error).code === 'no_such_session';
      return { ...times, problem: isGone ? undefined : `Session ${id}: ${messageOf(error)}` };
    }
  }

  #publish(readings: Map<string, Reading>, problems: string[] = []): void {
    const before = [...this.entries, ...this.problems];
    this.#readings = readings;
    this.entries = [...readings.values()].flatMap(({ entry }) => entry ?? []);
    this.problems = [...problems, ...[...readings.values()].flatMap(({ problem }) => problem ?? [])];
    const after = [...this.entries, ...this.problems];
    const isChanged = after.length !== before.length || after.some((item, index) => item !== before[index]);
    // The bars of unfinished work grow with the clock.
    const isMoving = this.entries.some(({ trace }) => trace.runs.some((run) => run.endedAt === undefined));
    if (isChanged || isMoving) this.host.requestUpdate();
  }
}
