// Builders of staged state, for `stage`.

export const callOf = (title, status = 'succeeded', more = {}) => ({
  ...{ id: title, tool: 'someTool', title, args: {}, status, attempts: 1, cautions: [] },
  ...more,
});

/** A step. Unless it is pending or skipped, it has one call, which `call` adds to. */
export function stepOf(id, title, status = 'pending', { call, ...more } = {}) {
  const calls =
    status === 'pending' || status === 'skipped'
      ? []
      : [callOf(title, status, { error: more.error, ...call })];
  const flags = { forEach: false, removable: false, abandoned: false, revision: 0 };
  return { id, title, tool: 'someTool', status, cautions: [], calls, ...flags, ...more };
}

/** A plan. Its last script's status follows from the steps, unless `script` says otherwise. */
export function planOf(goal, steps, script = {}) {
  const live = steps.filter(({ abandoned, error }) => !abandoned && error?.code !== 'not_needed');
  const done = live.filter(({ status }) => status === 'succeeded').length;
  const isOpen = live.some(({ status }) => /pending|running|waiting/.test(status));
  const scripts = Array.from({ length: (steps.at(-1)?.revision ?? 0) + 1 }, (_, revision) => {
    const own = steps.filter((step) => step.revision === revision);
    const { error } = own.find(({ status }) => /failed|unknown/.test(status)) ?? {};
    const source = own.map(({ title }) => `// ${title}\nawait someTool({});`).join('\n');
    return { source, status: error ? 'failed' : isOpen ? 'running' : 'succeeded', error };
  });
  Object.assign(scripts.at(-1), script);
  return { kind: 'plan', plan: { id: 'p1', goal, scripts, steps, done, total: live.length } };
}

/** The times of work that began so many seconds ago, and took so many milliseconds if it has ended. */
export const timed = (secondsAgo, durationMs) => ({ startedAt: Date.now() - secondsAgo * 1000, durationMs });

/** A receipt with one refund for each outcome. */
export function receiptOf(...outcomes) {
  const items = outcomes.map((outcome, index) => ({
    ...{ id: `c${index}`, tool: 'refundOrder', title: 'Refund order' },
    ...{ summary: `Refund order A-${index + 1}`, outcome },
  }));
  const having = (pattern) => items.filter(({ outcome }) => pattern.test(outcome));
  return { changed: having(/^done$/), notChanged: having(/^(?!done$|unknown)/), unknown: having(/unknown/) };
}
