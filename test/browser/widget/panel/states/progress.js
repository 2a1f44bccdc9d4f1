import { expect } from '../../../support/fixtures.js';
import { ask, call, refund, refundPlan, refundPlanUpTo } from '../../../support/plans.js';
import { stage } from '../../../support/staged.js';
import { callOf, planOf, stepOf, timed } from '../../../support/work.js';

const input = 'Refund Ada’s damaged lamp';
const goal = 'Refund the orders that arrived damaged';
const asPart = (one) => ({ kind: 'call', call: one });

async function show(chat, run, pending = []) {
  await chat.open();
  const items = pending.map((item, index) => ({ id: `q${index}`, runId: 'r1', ...item }));
  await stage(chat, [{ input, status: pending.length ? 'waiting' : 'running', ...run }], items);
  await expect(chat.log).toContainText(input);
}

async function play({ chat, site }, script, settings = {}) {
  site.provider.script(script);
  await chat.open('/desk');
  await chat.configure(settings);
  await chat.say(input);
}

export async function streamingPlan({ chat, site }) {
  const reply = site.provider.stream();
  await play({ chat, site }, []);
  reply.think('I need her orders first, and then the stock of each.');
  reply.call(JSON.stringify(refundPlan).split('// Refund the lamp')[0], 'create_plan');
  await expect(chat.step('Check stock')).toBeVisible();
}

export async function runningInParallel({ chat }) {
  const items = ['succeeded', 'succeeded', 'running', 'pending', 'pending'].map((status, index) =>
    callOf('Check stock', status, {
      id: `c${index}`,
      args: { orderId: `A-104${index}` },
      ...(index === 0 && timed(3, 900)),
    }),
  );
  const steps = [
    stepOf('s1', 'Read the complaints', 'succeeded', timed(9, 420)),
    stepOf('s2', 'Check stock', 'running', { ...timed(3), forEach: true, calls: items }),
    stepOf('s3', 'Ask the carrier', 'running', { ...timed(3), call: { attempts: 2 } }),
    stepOf('s4', 'Refund each order', 'pending', { cautions: ['This moves money.'] }),
    stepOf('s5', 'Tell the team'),
  ];
  await show(chat, { parts: [planOf(goal, steps)] });
}

export async function retrying({ chat }) {
  const retry = { attempt: 1, error: { code: 'rate_limited', message: '' }, at: Date.now() + 50_000 };
  const found = callOf('Find customer', 'succeeded', { attempts: 3, ...timed(9, 2300) });
  await show(chat, { retry, parts: [asPart(found)] });
}

export async function nested({ chat }) {
  const carrier = callOf('Shipping specialist', 'running', {
    ...timed(2),
    parts: [
      callOf('Track the parcel', 'succeeded', timed(2, 310)),
      callOf('Read the photos', 'running', timed(1)),
    ].map(asPart),
  });
  const parts = [asPart(callOf('List orders', 'succeeded', timed(4, 180))), asPart(carrier)];
  const steps = [
    stepOf('s1', 'Read the complaints', 'succeeded', timed(9, 420)),
    stepOf('s2', 'Pick the damaged ones', 'running', { ...timed(5), call: { tool: undefined, parts } }),
    stepOf('s3', 'Refund them'),
  ];
  await show(chat, { parts: [planOf(goal, steps)] });
}

export async function subAgents({ chat }) {
  const subAgent = (title, status, background, more) =>
    asPart(callOf(title, status, { subAgent: { title, background }, ...more }));
  const args = { orderId: 'A-1041', amount: 49 };
  const item = {
    callId: 'Refund order',
    tool: 'refundOrder',
    title: 'Refund order',
    args,
    summary: 'Refund $49 for order A-1041',
  };
  const parts = [
    subAgent('Stock desk', 'succeeded', false, { ...timed(9, 2100), parts: [asPart(callOf('Check stock'))] }),
    subAgent('Supplier search', 'skipped', true, {
      ...timed(8, 900),
      error: { code: 'cancelled', message: '' },
    }),
    subAgent('Damage report', 'running', true, {
      ...timed(6),
      parts: [asPart(callOf('Read the photos', 'running', timed(2)))],
    }),
    subAgent('Billing desk', 'waiting', false, { parts: [asPart(callOf('Refund order', 'waiting'))] }),
  ];
  const approval = { kind: 'approval', ...item, items: [item] };
  await show(chat, { parts }, [
    { ...approval, subAgent: 'Billing desk', cautions: [], choices: ['approve', 'deny'] },
  ]);
  await expect(chat.step('Damage report')).toContainText('Sub-agent · In the background');
  await expect(chat.step('Supplier search')).toContainText('Cancelled');
}

export async function revised({ chat }) {
  const error = { code: 'tool_error', message: 'The card has expired.' };
  const steps = [
    stepOf('s1', 'Find the order', 'succeeded', timed(9, 420)),
    stepOf('s2', 'Refund to the card', 'failed', { ...timed(8, 900), abandoned: true, error }),
    stepOf('s3', 'Send a receipt', 'skipped', { abandoned: true }),
    stepOf('s4', 'Give store credit', 'running', { ...timed(1), revision: 1 }),
    stepOf('s5', 'Tell the customer', 'pending', { revision: 1 }),
  ];
  await show(chat, { parts: [planOf(goal, steps)] });
}

export async function planFolded({ chat, site }) {
  await play({ chat, site }, [{ plan: refundPlan }, 'I refunded **$49** for the lamp.']);
  await chat.button('Approve').click();
  await expect(chat.status).toHaveText('I refunded $49 for the lamp.');
}

export async function planUnfolded(fixtures) {
  await planFolded(fixtures);
  await fixtures.chat.plan.click();
}

export async function stepDetails(fixtures) {
  await planUnfolded(fixtures);
  await fixtures.chat.step('Find the customer').click();
  await fixtures.chat.log.getByText('Raw data').click();
}

export async function stepFailed({ chat }) {
  const steps = [
    stepOf('s1', 'Find the order', 'succeeded'),
    stepOf('s2', 'Refund to the card', 'failed', {
      error: { code: 'tool_error', message: 'The card has expired.' },
    }),
    stepOf('s3', 'Book the return', 'unknown', { error: { code: 'tool_timeout', message: '' } }),
    stepOf('s4', 'Send a receipt', 'skipped'),
  ];
  const text = 'I could not refund the lamp, as the card has expired.';
  await show(chat, { status: 'completed', text, parts: [planOf(goal, steps)] });
}

export async function limitReached({ chat, site }) {
  await play({ chat, site }, [{ plan: refundPlanUpTo(2) }], { limits: { modelCalls: 1 } });
  await expect(chat.button('Continue')).toBeVisible();
}

export async function approvalCard({ chat, site }) {
  await play({ chat, site }, [{ plan: refundPlan }], { approvalTimeoutMs: 600_000 });
  await expect(chat.card).toBeVisible();
}

export async function denialReason({ chat, site }) {
  await play({ chat, site }, [refund()]);
  await chat.button('Deny with a reason…').click();
}

export async function batchCard({ chat }) {
  const items = Array.from({ length: 9 }, (_, index) => ({
    callId: `c${index}`,
    tool: 'refundOrder',
    title: 'Refund order',
    args: { orderId: `A-104${index}`, amount: 20 + index },
    summary: `Refund $${20 + index} for order A-104${index}`,
  }));
  const about = { title: 'Refund order', summary: 'Refund order × 9', args: items[0].args, items };
  await show(chat, {}, [
    { kind: 'approval', ...about, cautions: ['This cannot be undone.'], choices: ['approve', 'deny'] },
  ]);
}

export async function outsideCard({ chat, site }) {
  await play({ chat, site }, [refund('A-1041', 1200)]);
  await expect(chat.card).toBeVisible();
}

export async function questionCard({ chat, site }) {
  await play({ chat, site }, [
    call('findCustomer', { email: 'ada@example.com' }),
    ask('Which lamp?', ['Desk lamp', 'Floor lamp']),
  ]);
  await expect(chat.card).toBeVisible();
}

export async function reviewCard({ chat, site }) {
  await play({ chat, site }, [{ plan: refundPlan }], { reviewPlans: true });
  await chat.card.getByLabel('Details of List her orders').click();
  await chat.card.getByRole('checkbox', { name: 'Tell the team' }).uncheck();
}

export async function unknownOutcomeCard({ chat }) {
  const about = {
    title: 'Refund order',
    summary: 'Refund $49 for order A-1041',
    args: { orderId: 'A-1041', amount: 49 },
  };
  await show(chat, { parts: [asPart(callOf('Refund order', 'waiting'))] }, [
    { kind: 'unknown-outcome', ...about, choices: ['happened', 'run-again', 'skip'] },
  ]);
}

export async function resumeCard({ chat }) {
  const parts = [planOf(goal, [stepOf('s1', 'Find the order', 'succeeded'), stepOf('s2', 'Refund it')])];
  await show(chat, { parts }, [{ kind: 'resume', reason: 'old', choices: ['resume', 'discard'] }]);
}

export async function toolProgressAndQuestion({ chat }) {
  const progress = 'Checking the refunds in section 2 against the returns policy for damaged goods';
  const parts = [
    callOf('Compliance desk', 'running', { ...timed(4), progress }),
    callOf('Carrier', 'waiting'),
  ];
  const question = {
    kind: 'question',
    from: 'Carrier',
    question: 'Which depot?',
    choices: ['North', 'South'],
  };
  await show(chat, { parts: parts.map(asPart) }, [question]);
  await expect(chat.card).toContainText('Question from Carrier');
}
