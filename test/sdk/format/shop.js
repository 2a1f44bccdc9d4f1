import { defineSubAgent, defineWorkflow, ToolError } from 'agent-chat';

/**
 * The page on which the format-2 fixtures were written. `made` lists what reaches its backend, approver and router, each
 * with its idempotency key. The fixtures name these tools and their schemas, so add to them and change none.
 */
export function openShop() {
  const made = [];
  const recorded =
    (name, resultOf = () => 'ok') =>
    (args, context) => {
      made.push({
        call: [name, args.id, args.dollars].filter(Boolean).join(' '),
        key: context.idempotencyKey,
      });
      return resultOf(args, context);
    };
  const tool = (name, effect, resultOf, more) => ({
    name,
    description: `The ${name} tool.`,
    effect,
    needsApproval: false,
    execute: recorded(name, resultOf),
    ...more,
  });
  const step = (name, more) => ({ name, needsApproval: false, execute: recorded(name), ...more });
  const subAgent = (name, more) => defineSubAgent({ name, description: name, instructions: name, ...more });

  const tools = [
    tool('orders', 'read', (_, { cite }) => {
      cite({ title: 'Order book', url: 'https://shop.example/orders' });
      return [49, 32, 18].map((total, index) => ({ id: `A-${index + 1}`, total }));
    }),
    tool('refund', 'write', ({ id }) => ({ id, iban: 'DE00' }), {
      inputSchema: {
        type: 'object',
        properties: { id: { type: 'string' }, dollars: { type: 'number' } },
        required: ['id', 'dollars'],
      },
      needsApproval: true,
      editable: ['dollars'],
      describe: ({ id, dollars }) => ({
        summary: `Refund $${dollars} for ${id}`,
        changes: [{ field: 'Refunded', from: 0, to: dollars }],
      }),
      toModel: ({ id }) => ({ id }),
      undo: (args, result, context) => recorded(`undo-${result.iban}`)(args, context),
    }),
    tool('notify', 'write'),
    tool('archive', 'read', () => {
      throw new ToolError('The archive is closed.');
    }),
    tool('openOrders', 'read', (_, { navigate }) => navigate('/orders', 'opened')),
    tool(
      'print',
      'write',
      async (_, { memory, progress, signal }) => {
        if (memory.get('job')) return `Printed by ${memory.get('job')}`;
        await memory.set('job', 'J-1');
        progress('Printing');
        return new Promise((_resolve, reject) =>
          signal.addEventListener('abort', () => reject(signal.reason)),
        );
      },
      { reconcile: () => ({ status: 'in-progress' }), cancel: recorded('cancel-print') },
    ),
    defineWorkflow({
      name: 'desk',
      description: 'The desk.',
      steps: [
        { name: 'boss', approve: () => 'Refund ¥1,200', by: 'outside' },
        step('pay'),
        step('file', { effect: 'idempotent' }),
        step('mail'),
      ],
    }),
    subAgent('weather', { background: true }),
    subAgent('courier', {
      tools: [
        tool('pack', 'write'),
        tool('book', 'write', (_, { answers, ask }) => answers[0] ?? ask('Which day?', ['Monday'])),
      ],
    }),
  ];
  const approver = {
    send: ({ id }) => void made.push({ call: 'ask-supervisor', key: id }),
    check: () => undefined,
    intervalMs: 5,
  };
  const navigate = async (url) => void made.push({ call: `open ${url}` });
  return { made, options: { tools, approver, navigate } };
}
