import { createAgent, memoryJournal } from '../../dist/sdk/index.js';

/**
 * Gives Node what the engine needs to prove that a page is dead. Pages of one profile live one at a time here, so no
 * other page ever holds a lock.
 */
export function provideLocks() {
  const locks = { request: (_name, _options, hold) => hold(), query: async () => ({ held: [] }) };
  const stored = new Map();
  const localStorage = {
    getItem: (key) => stored.get(key) ?? null,
    setItem: (...entry) => stored.set(...entry),
  };
  for (const [name, value] of Object.entries({ indexedDB: {}, localStorage, navigator: { locks } }))
    Object.defineProperty(globalThis, name, { value, configurable: true });
}

/**
 * Sends a request, and opens a new page on the same journal after each crash, until the run ends.
 *
 * `optionsFor` is given `reach(point)`, for the tools to await. It never resolves if `crashesAt(point)`, or
 * if the page has died before, so a dead page does nothing more to the journal or to the world.
 */
export async function runThroughCrashes(request, optionsFor, crashesAt) {
  const journal = memoryJournal();
  for (;;) {
    let isDead = false;
    let onCrash;
    const crashed = new Promise((resolve) => {
      onCrash = resolve;
    });
    const reach = async (point) => {
      isDead ||= !!point && crashesAt(point);
      if (isDead) await new Promise(() => onCrash());
    };
    const append = async (...args) => {
      await reach('before a commit');
      const accepted = await journal.append(...args);
      await reach('after a commit');
      return accepted;
    };
    const agent = createAgent({ ...optionsFor(reach), journal: { ...journal, append } });
    const ending = await Promise.race([crashed, seeThrough(agent, request)]);
    agent.close();
    if (!isDead) return ending;
  }
}

/** The run's id makes the request safe to send again, for a crash may come before it is stored. */
async function seeThrough(agent, request) {
  const session = await agent.newSession({ id: 'session' });
  // Nobody is here to answer, and a run that needs a person has not recovered by itself.
  session.subscribe(({ pending }) => pending.length && session.stop());
  await session.send(request, { runId: 'run' });
  return session.state.runs[0];
}
