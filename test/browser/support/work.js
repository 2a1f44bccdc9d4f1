// Builders of staged state, for `stage`.

export const callOf = (title, status = 'succeeded', more = {}) => ({
  ...{ id: title, tool: 'someTool', title, args: {}, status, attempts: 1, cautions: [] },
  ...more,
});

/** A step. Unless it is pending, it has one call, which `call` adds to. */
export function stepOf(id, title, status = 'pending', { call, ...more } = {}) {
  const calls = status === 'pending' ? [] : [callOf(title, status, { error: more.error, ...call })];
  const flags = { forEach: false, optional: false, abandoned: false, revision: 0 };
  return { id, title, tool: 'someTool', status, needs: [], cautions: [], calls, ...flags, ...more };
}

export function planOf(goal, steps) {
  const live = steps.filter(({ abandoned }) => !abandoned);
  const done = live.filter(({ status }) => status === 'succeeded').length;
  return { kind: 'plan', plan: { id: 'p1', goal, steps, done, total: live.length } };
}

/** The times of work that began so many seconds ago, and took so many milliseconds if it has ended. */
export const timed = (secondsAgo, durationMs) => ({ startedAt: Date.now() - secondsAgo * 1000, durationMs });
