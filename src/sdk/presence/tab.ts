import type { TailEvent } from '../../shared/session-protocol.js';
import type { StreamingReply } from '../api/session-state.js';
import { parseJson } from '../base/json.js';
import { randomId } from '../base/random-id.js';
import { Listeners, sleep } from '../base/waiting.js';
import { readItem, writeItem } from '../identity/web-storage.js';

/** Messages between one user's tabs. They only make tabs react sooner: the journal alone says what is true. */
export type TabMessage =
  | { type: 'appended' | 'deleted'; session: string }
  | Signal
  /** From the tab that holds a session server's tail. With no `rank`, it has let go. */
  | { type: 'tail'; rank?: string; event?: TailEvent }
  | { type: 'streaming'; session: string; reply: StreamingReply }
  | { type: 'unloaded'; driver: string }
  | { type: 'signed-out' };

/** The messages that may be for another device. */
type Signal =
  | { type: 'ping' | 'pong'; session: string; driver: string; isRemote?: boolean }
  | { type: 'tool-wanted'; session: string; driver: string; address: string; origin?: string };

/** The user's other devices, as reached through a session server. */
interface Devices {
  post(message: Signal): void;
  /** Until it resolves, their silence says nothing. */
  whenListening(signal: AbortSignal): Promise<unknown>;
}

/** How an earlier page of this same tab left. A `suspended` one may yet finish the calls that it had begun. */
export type Departure = 'unloaded' | 'suspended';

/** An error this soon after the page began to leave is probably the browser cancelling a request. */
const leavingMs = 3000;

/** One agent in one page: its id as a driver of runs, whether the page is still there, and its channel to other tabs. */
export class Tab {
  #id?: string;
  isPresent = true;
  /** When the page last began to unload. The browser cancels its requests from then on. */
  #leavingAt = -Infinity;
  readonly messages = new Listeners<TabMessage>();
  /** Fires when `id` or `isPresent` changes, and whenever else messages may have been missed. */
  readonly changes = new Listeners<void>();
  devices?: Devices;

  readonly #name: string;
  readonly #lifetime = new AbortController();
  readonly closed = this.#lifetime.signal;
  readonly #unloaded = new Set<string>();
  #channel?: BroadcastChannel;
  #lock?: { driver: string; holders: number; granted: ReturnType<typeof takeLock> };

  constructor(scope: string) {
    this.#name = `agent-chat:${scope}`;
    this.#listen();
    const options = { signal: this.closed };
    globalThis.addEventListener?.(
      'pagehide',
      ({ persisted }) => this.#leave(persisted ? 'suspended' : 'unloaded'),
      options,
    );
    globalThis.addEventListener?.('pageshow', () => this.#return(), options);
  }

  /** A page that returns from the back/forward cache is a new driver, and has to claim its runs again. */
  get id(): string {
    this.#id ??= profileId() + randomId();
    return this.#id;
  }

  post(message: TabMessage): void {
    // A call's outcome can arrive after the channel was closed, and other tabs must still be told.
    const channel = this.#channel ?? this.#open();
    channel?.postMessage(message);
    if (!this.#channel) channel?.close();
    if (message.type === 'tool-wanted' || ('isRemote' in message && message.isRemote))
      this.devices?.post(message);
  }

  /** Call it before storing a failure. If the page does go, nothing is stored and the next page carries on. */
  async waitIfLeaving(signal: AbortSignal): Promise<void> {
    if (performance.now() - this.#leavingAt < leavingMs) await sleep(leavingMs, signal);
  }

  /**
   * Marks this tab as at work until the returned function is called. The mark is a Web Lock, which the
   * browser drops when the page dies: that is how others tell a dead driver from a frozen one.
   */
  async hold(): Promise<() => void> {
    const onLeaving = (): void => {
      this.#leavingAt = performance.now();
    };

    globalThis.addEventListener?.('beforeunload', onLeaving);
    // Asking for a lock is a trip to the browser's process, so all who hold at once share one.
    if (this.#lock?.driver !== this.id || !this.#lock.holders)
      this.#lock = { driver: this.id, holders: 0, granted: takeLock(this.id) };
    const lock = this.#lock;
    lock.holders++;
    const unlock = await lock.granted;
    return () => {
      globalThis.removeEventListener?.('beforeunload', onLeaving);
      if (!--lock.holders) unlock?.();
    };
  }

  departureOf(driver: string): Departure | undefined {
    return departures().find(([id]) => id === driver)?.[1];
  }

  /** True only on proof that the driver can run no more code. */
  async isGone(driver: string): Promise<boolean> {
    if (this.#unloaded.has(driver) || this.departureOf(driver) === 'unloaded') return true;
    // Locks say nothing of another browser profile, device or process that shares the journal.
    if (!isOfThisProfile(driver)) return false;
    const locks = await globalThis.navigator?.locks?.query().catch(() => undefined);
    return locks?.held?.every(({ name }) => name !== lockName(driver)) ?? false;
  }

  close(): void {
    this.#lifetime.abort();
    this.#leave('suspended');
  }

  #leave(departure: Departure): void {
    if (!this.isPresent) return;
    const recent = [...departures().slice(-20), [this.id, departure]];
    writeItem('sessionStorage', 'departures', JSON.stringify(recent));
    if (departure === 'unloaded') this.post({ type: 'unloaded', driver: this.id });
    this.#leavingAt = performance.now();
    this.isPresent = false;
    this.#channel?.close();
    this.#channel = undefined;
    this.changes.emit();
  }

  #return(): void {
    if (this.isPresent) return;
    this.#id = undefined;
    this.isPresent = true;
    this.#listen();
    this.changes.emit();
  }

  #listen(): void {
    this.#channel = this.#open();
    this.#channel?.addEventListener('message', ({ data }: MessageEvent<TabMessage>) => {
      if (data.type === 'unloaded') this.#unloaded.add(data.driver);
      this.messages.emit(data);
    });
    // An open channel would keep a Node process alive.
    (this.#channel as { unref?: () => void } | undefined)?.unref?.();
  }

  #open(): BroadcastChannel | undefined {
    try {
      return new BroadcastChannel(this.#name);
    } catch {
      // Some browsers refuse a channel where the visitor has blocked storage.
      return undefined;
    }
  }
}

/**
 * The drivers that have left this tab. Unlike a stored tab id, this is safe when a tab is duplicated:
 * the copy is made before the live driver is on the list.
 */
function departures(): [id: string, departure: Departure][] {
  const stored = parseJson(readItem('sessionStorage', 'departures') ?? '[]');
  return Array.isArray(stored) ? (stored.filter(Array.isArray) as [string, Departure][]) : [];
}

/** The prefix of the id of every driver that shares this browser profile's Web Locks. Empty where storage is denied. */
function profileId(): string {
  if (!('indexedDB' in globalThis)) return '';
  if (!readItem('localStorage', 'profile')) writeItem('localStorage', 'profile', `${randomId(8)}.`);
  return readItem('localStorage', 'profile') ?? '';
}

export function isOfThisProfile(driver: string): boolean {
  const profile = profileId();
  return !!profile && driver.startsWith(profile);
}

const lockName = (driver: string): string => `agent-chat:driver:${driver}`;

/** Resolves to the function that lets the lock go. */
function takeLock(driver: string): Promise<(() => void) | undefined> {
  return new Promise((granted) => {
    const held = globalThis.navigator?.locks?.request(
      lockName(driver),
      { mode: 'shared' },
      () => new Promise<void>(granted),
    );
    // Plain-HTTP pages have no locks, and some frames are refused them.
    Promise.resolve(held)
      .catch(() => {})
      .then(() => granted(undefined));
  });
}
