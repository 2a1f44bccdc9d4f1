// What a page's main thread spends. CPU time is the thread's own, so other work on the machine adds little to it.

/**
 * Starts counting, and gives a function that reads the milliseconds of CPU spent since. It answers even while the
 * page is busy. The browser's counters start again with each document, so across a load, sum `traceTasks` instead.
 */
export async function countCpu(page) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const read = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    return Object.fromEntries(metrics.map(({ name, value }) => [name, value * 1000]));
  };
  const start = await read();
  return async () => {
    const now = await read();
    const since = (name) => now[name] - start[name];
    return {
      cpuMs: since('ThreadTime'),
      scriptMs: since('ScriptDuration'),
      styleMs: since('RecalcStyleDuration'),
      layoutMs: since('LayoutDuration'),
    };
  };
}

/**
 * Starts a trace, and gives a function that ends it and lists the main thread's tasks as `{ wallMs, cpuMs }`.
 * A browser takes one trace at a time, and the page must be its only busy one.
 */
export async function traceTasks(page) {
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ['-*', 'toplevel'] });
  return async () => {
    const { traceEvents } = JSON.parse(await browser.stopTracing());
    const mainThreads = traceEvents.filter(
      ({ name, args }) => name === 'thread_name' && args.name === 'CrRendererMain',
    );
    const tasks = traceEvents
      .filter(({ name, dur }) => name === 'ThreadControllerImpl::RunTask' && dur !== undefined)
      .filter(({ pid, tid }) => mainThreads.some((thread) => thread.pid === pid && thread.tid === tid))
      .map(({ dur, tdur = 0 }) => ({ wallMs: dur / 1000, cpuMs: tdur / 1000 }));
    if (tasks.length === 0) throw new Error('The trace holds no task of a main thread.');
    return tasks;
  };
}
