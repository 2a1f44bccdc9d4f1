import { expect } from '../../../support/fixtures.js';
import { stage } from '../../../support/staged.js';
import { callOf, planOf, receiptOf, stepOf } from '../../../support/work.js';

const input = 'Refund the damaged orders';

async function show(chat, run, pending = []) {
  await chat.open();
  await stage(chat, [{ input, ...run }], pending);
  await expect(chat.log).toContainText(input);
}

const loopOf = (status, calls, more) =>
  planOf(input, [stepOf('s1', 'Refund each order', status, { forEach: true, calls, ...more })]);

export async function receiptAfterFailure({ chat }) {
  const error = { code: 'tool_error', message: 'The card has expired.' };
  const calls = ['succeeded', 'failed', 'skipped'].map((status) => callOf(status, status));
  await show(chat, {
    text: 'I could refund only the first order.',
    parts: [loopOf('failed', calls, { error })],
    receipt: receiptOf('done', 'failed', 'not-run'),
  });
}

export async function longReceiptBesideResume({ chat }) {
  const receipt = receiptOf(...Array(40).fill('done'), 'unknown', 'denied', 'not-run');
  const card = { id: 'q', runId: 'r1', kind: 'resume', reason: 'old', choices: ['resume', 'discard'] };
  await show(chat, { status: 'waiting', receipt }, [card]);
  await expect(chat.button('Resume')).toBeVisible();
}

export async function doneEarlier({ chat }) {
  const warning = { code: 'already_done', message: '' };
  const calls = [1, 2].map((n) => callOf(`c${n}`, 'succeeded', { warning, summary: `Refund order A-${n}` }));
  const receipt = receiptOf('done-earlier', 'done-earlier');
  await show(chat, {
    text: 'Both are refunded.',
    earlierWrites: calls,
    parts: [loopOf('succeeded', calls)],
    receipt,
  });
  await expect(chat.button('Run again')).toBeVisible();
}

export async function denialStopsOthers({ chat }) {
  const args = { account: 'ACC-\u202e1009', amount: 49 };
  const item = { callId: 'c1', tool: 'pay', title: 'Pay', args, summary: `Pay $49 to ${args.account}` };
  const alsoStops = ['Email the customer', 'Close the case', 'Restock the lamp', 'Tell the team'];
  await show(chat, { status: 'waiting' }, [
    {
      id: 'q',
      runId: 'r1',
      kind: 'approval',
      ...item,
      items: [item],
      alsoStops,
      cautions: [],
      choices: ['approve', 'deny'],
    },
  ]);
}

export async function cutAnswer({ chat }) {
  const text = '| Order | Total |\n|---|--:|\n| A-1 | $49.00 |\n| A-2 | $1';
  const cut = { status: 'limited', reason: 'limit_output_tokens', text, modelText: text };
  await show(chat, { ...cut, shortenedFiles: ['orders.csv'] });
  await expect(chat.log.getByRole('table')).toBeVisible();
}

export async function silentModel({ chat, page }) {
  await page.clock.install();
  await show(chat, { status: 'running', awaitsModel: true });
  await page.clock.fastForward(5000);
  await expect(chat.button('Retry')).toBeVisible();
}
