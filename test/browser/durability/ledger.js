import { setTimeout as pause } from 'node:timers/promises';

/** A backend that takes effect on arrival and never drops a repeat, so that any repeat shows. */
export function createLedger() {
  const holds = new Map();
  return {
    calls: [],
    latencyMs: 0,
    /** The `what` of each call of these tools, in order of arrival. */
    effects(...tools) {
      return this.calls.filter(({ tool }) => tools.includes(tool)).map(({ what }) => what);
    },
    /** The next call of this tool takes effect, but gets no answer until the returned function is called. */
    hold(tool) {
      let release;
      holds.set(
        tool,
        new Promise((resolve) => {
          release = resolve;
        }),
      );
      return release;
    },
    async handler(tool, request) {
      const key = request.headers.get('idempotency-key');
      const args = await request.json().catch(() => undefined);
      if (!args) return new Response(null, { status: 400 });
      if (tool === 'reconcile') {
        const found = this.calls.find((call) => call.key === key);
        return Response.json(found ? { status: 'done', result: found.what } : { status: 'not-done' });
      }
      this.calls.push({ tool, key, ...args });
      const held = holds.get(tool);
      holds.delete(tool);
      await (held ?? pause(this.latencyMs));
      return Response.json(args.what ?? null);
    },
  };
}
