// The page of the durability tests. Its tools report to the server, which counts what they do.
const chat = document.querySelector('agent-chat');
const isOrders = location.pathname === '/orders';

const post = async (action, args, key = '') => {
  const init = { method: 'POST', headers: { 'idempotency-key': key }, body: JSON.stringify(args) };
  return (await fetch(`/backend/${action}`, init)).json();
};
const remote = (name, more) => ({
  name,
  description: `The ${name} tool.`,
  needsApproval: false,
  execute: (args, { idempotencyKey }) => post(name, { ...args, tab: window.name }, idempotencyKey),
  ...more,
});
const reconcile = (_, { idempotencyKey }) => post('reconcile', {}, idempotencyKey);
const open = {
  name: 'open',
  description: 'Opens a page.',
  effect: 'idempotent',
  needsApproval: false,
  execute: ({ url }, { navigate }) => navigate(url),
};

const homeTools = [
  remote('look', { effect: 'read' }),
  remote('pay', { reconcile }),
  remote('mail'),
  remote('refund', { needsApproval: true, reconcile }),
  open,
  { name: 'ship', description: 'Ships an order.', page: '/orders' },
];

chat.options = {
  limits: { modelCalls: 200, toolCalls: 200 },
  recovery: { takeoverMs: 1000, restarts: 100, modelRetries: 100, backoffMs: 20, toolWaitMs: 15_000 },
};
if (isOrders) setTimeout(() => [remote('ship'), open].map((tool) => chat.registerTool(tool)), 400);
else for (const tool of homeTools) chat.registerTool(tool);

addEventListener('pageshow', ({ persisted }) => {
  window.wasRestored = persisted;
});
chat.agent.session().then((session) => {
  window.session = session;
});
