/** The longest wait for a turn. Past it the database is stuck, and a quick refusal is better than a longer queue. */
const waitMs = 5000;

/** Makes the function that runs the work for each key one piece at a time, in order. */
export function createTurns() {
  const lastOf = new Map<string, Promise<unknown>>();
  return <Result>(key: string, work: () => Promise<Result>): Promise<Result> => {
    const deadline = performance.now() + waitMs;
    const result = (lastOf.get(key) ?? Promise.resolve()).then(() => {
      if (performance.now() > deadline) throw new Error(`Earlier work took over ${waitMs / 1000} s.`);
      return work();
    });
    const finish = () => lastOf.get(key) === done && lastOf.delete(key);
    const done: Promise<unknown> = result.then(finish, finish);
    lastOf.set(key, done);
    return result;
  };
}
