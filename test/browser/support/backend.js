const orders = [
  { id: 'A-1041', product: 'Desk lamp', total: 49 },
  { id: 'A-1057', product: 'Glass vase', total: 32.5 },
];

const results = {
  findCustomer: () => ({ id: 'C-7', name: 'Ada Park' }),
  listOrders: () => ({ orders }),
  checkStock: ({ orderId }) => ({ orderId, inStock: true }),
  refundOrder: ({ orderId, amount }) => ({ refunded: orderId, amount }),
  notifyTeam: () => ({ sent: true }),
};

/** The shop's server. It counts effects out of the page's reach, so no reload or crash can hide one. */
export function createBackend() {
  const holds = new Map();

  return {
    /** Every call, as `{ tool, args, key }`, recorded on arrival. */
    calls: [],

    /** The number of calls so far, by tool. */
    counts() {
      const counts = {};
      for (const { tool } of this.calls) counts[tool] = (counts[tool] ?? 0) + 1;
      return counts;
    },

    /** Calls of this tool take effect but get no answer until the returned function is called. */
    hold(tool) {
      let release;
      const released = new Promise((resolve) => {
        release = resolve;
      });
      holds.set(tool, released);
      return release;
    },

    async handler(tool, request) {
      const args = await request.json();
      this.calls.push({ tool, args, key: request.headers.get('idempotency-key') });
      await holds.get(tool);
      return Response.json(results[tool](args));
    },
  };
}
