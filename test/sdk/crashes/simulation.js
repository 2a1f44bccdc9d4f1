// Simulated time and browser globals. They are not Vitest's, so that a long sweep can run in plain Node. They stay in
// place from one play to the next, since replacing a global throws away the code that V8 has optimised.

const timers = new Set();
const state = { elapsed: 0, startedAt: 0, random: 1, browser: undefined };
const { setImmediate } = globalThis;

function random() {
  state.random = (state.random * 48_271) % 2_147_483_647;
  return state.random / 2_147_483_647;
}

/** Making one takes a tenth of a play's time. */
const { DateTimeFormat } = Intl;
const formats = new Map();
function sharedFormat(...args) {
  const key = JSON.stringify(args);
  return formats.get(key) ?? formats.set(key, new DateTimeFormat(...args)).get(key);
}

const stubs = [
  [Date, { now: () => state.startedAt + state.elapsed }],
  [performance, { now: () => state.elapsed }],
  [Math, { random }],
  [Intl, { DateTimeFormat: sharedFormat }],
  [
    globalThis,
    {
      setTimeout(run, ms = 0) {
        const timer = { run, at: state.elapsed + ms, unref() {} };
        timers.add(timer);
        return timer;
      },
      clearTimeout: (timer) => timers.delete(timer),
      indexedDB: {},
      navigator: {},
      localStorage: {
        getItem: (key) => state.browser.notes.get(key),
        setItem: (key, value) => state.browser.notes.set(key, value),
      },
      addEventListener: (type, listener) => type === 'online' && state.browser.onOnline.add(listener),
      removeEventListener: (_type, listener) => state.browser.onOnline.delete(listener),
      fetch: () => state.browser.fetch(),
      BroadcastChannel: function BroadcastChannel(name) {
        return state.browser.openChannel(name);
      },
    },
  ],
];

/** Runs `work` with the stubs in place. */
export async function simulate(work) {
  if (Date.now === stubs[0][1].now) return work();
  const restores = stubs.flatMap(([owner, values]) =>
    Object.entries(values).map(([name, value]) => {
      const before = Object.getOwnPropertyDescriptor(owner, name);
      Object.defineProperty(owner, name, { value, configurable: true, writable: true });
      return () => (before ? Object.defineProperty(owner, name, before) : delete owner[name]);
    }),
  );
  return work().finally(() => restores.map((restore) => restore()));
}

/** Starts a play afresh, in this browser. */
export function reset(browser) {
  timers.clear();
  Object.assign(state, { elapsed: 0, startedAt: Date.UTC(2026, 0, 15), random: 1, browser });
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Sets the device's clock, and no timer. */
export function jumpClock(ms) {
  state.startedAt += ms;
}

export async function advanceTime(ms) {
  const end = state.elapsed + ms;
  for (;;) {
    await new Promise((resolve) => setImmediate(resolve));
    let next;
    for (const timer of timers) if (timer.at <= end && !(next?.at <= timer.at)) next = timer;
    state.elapsed = next?.at ?? end;
    if (!timers.delete(next)) return;
    next.run();
  }
}
