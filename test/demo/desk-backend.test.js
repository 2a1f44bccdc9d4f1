import { expect, test } from 'vitest';
import { mostRecords } from '../../demo/server/desk/ledger.ts';
import { startDesk } from './desk-harness.js';

const claim = (orderId, amountCents, ...items) => ({ orderId, items, amountCents });
const lamp = claim('TG-1001', 7925, 'Desk Lamp');
const office = claim('TG-1002', 103_850, 'Standing Desk', 'Task Chair');
const standingDesk = claim('TG-1002', 64_900, 'Standing Desk');
const chair = claim('TG-1002', 38_950, 'Task Chair');
const table = claim('TG-1007', 112_000, 'Meeting Table');

async function start() {
  const backend = await startDesk();
  let keys = 0;
  /** Resolves to 'ok', or to the status and code of the refusal. */
  async function post(path, body, headers) {
    const response = await fetch(`${backend.address}/api/desk${path}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'idempotency-key': `key-${keys++}`, ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const reply = await response.json();
    return response.ok ? 'ok' : `${response.status} ${reply.error.code}`;
  }
  const ask = (id, claim) => post('/reviews', { ...claim, id, runId: `run-${id}`, request: 'Please' });
  const decide = (id, approved) => post(`/supervisor/reviews/${id}`, { approved, reason: 'Checked' });
  return { ...backend, post, ask, decide, refund: (claim, headers) => post('/refunds', claim, headers) };
}

test('the account holds only the signed-in customer’s orders', async () => {
  const { orders } = await (await start()).desk.account();
  expect(orders).toHaveLength(7);
  expect(JSON.stringify(orders)).not.toContain('Lounge Sofa');
});

test.each([
  ['404 not_yours', claim('TG-2001', 98_500, 'Lounge Sofa')],
  ['409 window_closed', claim('TG-1003', 21_450, 'Whiteboard')],
  ['409 not_delivered', claim('TG-1004', 29_900, 'Storage Cabinet')],
  ['409 already_refunded', claim('TG-1005', 8475, 'Acoustic Panel')],
  ['409 unknown_item', claim('TG-1001', 98_500, 'Lounge Sofa')],
  ['409 wrong_amount', { ...lamp, amountCents: 7926 }],
  ['409 wrong_amount', { ...office, amountCents: 99_900 }],
  ['403 approval_required', office],
  ['400 invalid_request', { ...office, approved: true }],
  ['400 invalid_request', { ...lamp, amountCents: 79.25 }],
  ['400 invalid_request', { ...lamp, items: [] }],
  ['400 invalid_request', '{"orderId":'],
  ['413 too_large', { ...lamp, items: ['x'.repeat(9000)] }],
  ['400 invalid_key', lamp, { 'idempotency-key': '' }],
  ['415 not_json', lamp, { 'content-type': 'text/plain' }],
  ['403 origin_not_allowed', lamp, { origin: 'https://other.example' }],
  ['403 origin_not_allowed', lamp, { 'sec-fetch-site': 'same-site' }],
])('%s pays nothing (%#)', async (refusal, body, headers) => {
  const { refund, paid } = await start();
  expect(await refund(body, headers)).toBe(refusal);
  expect(await paid()).toEqual([]);
});

test('a request addressed to another host name is refused', async () => {
  const { app, address } = await start();
  expect((await app.request('http://other.example/api/desk/account')).status).toBe(403);
  expect((await app.request(`${address}/api/desk/account`)).status).toBe(200);
});

test('one key pays once, and gives the same receipt every time', async () => {
  const { desk, refund, paid } = await start();
  const idempotencyKey = 'run/1:call#2';
  expect(await desk.findRefund(idempotencyKey)).toBeNull();
  const [first, ...repeats] = await Promise.all([1, 2, 3].map(() => desk.refund(lamp, { idempotencyKey })));
  expect([...repeats, await desk.findRefund(idempotencyKey)]).toEqual([first, first, first]);
  expect(await refund(chair, { 'idempotency-key': idempotencyKey })).toBe('422 key_reused');
  expect(await refund(lamp)).toBe('409 already_refunded');
  expect(await paid()).toEqual([['TG-1001', 7925]]);
});

test('a refund is notified once, and only one that was paid', async () => {
  const { desk, post } = await start();
  expect(await post('/messages', { refundId: 'RF-501' })).toBe('404 not_found');
  const { id } = await desk.refund(lamp, { idempotencyKey: 'one' });
  await Promise.all([desk.notify(id), desk.notify(id)]);
  expect((await desk.account()).messages).toMatchObject([{ text: expect.stringContaining('$79.25') }]);
});

test('an approval pays that very order and amount, once', async () => {
  const { ask, decide, refund, desk, paid } = await start();
  expect([await ask('a', office), await ask('a', office)]).toEqual(['ok', 'ok']);
  expect([await ask('a', table), await ask('b', office)]).toEqual(['422 key_reused', '409 under_review']);
  expect([await refund(office), await refund(chair)]).toEqual(['409 under_review', '409 under_review']);
  await decide('a', true);
  expect([await refund(table), await refund(chair)]).toEqual(Array(2).fill('403 approval_required'));
  expect([await refund(office), await refund(office)]).toEqual(['ok', '409 already_refunded']);
  expect((await desk.queue()).reviews).toMatchObject([{ id: 'a', status: 'paid' }]);
  expect(await paid()).toEqual([['TG-1002', 103_850]]);
});

test('splitting a large refund still meets the supervisor', async () => {
  const { ask, decide, refund, desk } = await start();
  expect([await refund(standingDesk), await refund(chair)]).toEqual(['ok', '403 approval_required']);
  await ask('a', chair);
  expect(await desk.findReview('a')).toMatchObject({ amountCents: 38_950, earlierCents: 64_900 });
  await decide('a', true);
  expect(await refund(chair)).toBe('ok');
});

test('a rejection needs a reason, is final, and covers the order’s parts', async () => {
  const { ask, decide, post, refund } = await start();
  await ask('a', office);
  expect(await post('/supervisor/reviews/a', { approved: false, reason: ' ' })).toBe('400 invalid_request');
  expect([await decide('a', false), await decide('a', true)]).toEqual(['ok', '409 already_decided']);
  expect([await refund(office), await refund(chair)]).toEqual(Array(2).fill('403 approval_required'));
  expect(await decide('missing', true)).toBe('404 not_found');
});

test('only an eligible, rightly priced, large refund reaches the supervisor', async () => {
  const { ask, desk } = await start();
  expect(await ask('a', { ...table, amountCents: 500_000 })).toBe('409 wrong_amount');
  expect(await ask('b', claim('TG-2001', 98_500, 'Lounge Sofa'))).toBe('404 not_yours');
  expect(await ask('c', lamp)).toBe('409 no_review_needed');
  expect((await desk.queue()).reviews).toEqual([]);
});

test('a request made in time is paid after the window has closed', async () => {
  const { ask, decide, refund, clock } = await start();
  await ask('a', office);
  clock.today = '2025-07-01';
  await decide('a', true);
  expect([await refund(office), await refund(lamp)]).toEqual(['ok', '409 window_closed']);
});

test('a withdrawn request can be neither approved nor paid', async () => {
  const { ask, decide, refund, desk } = await start();
  await Promise.all([ask('a', office), ask('b', table)]);
  await desk.withdraw('run-a');
  expect([await decide('a', true), await decide('b', true)]).toEqual(['409 already_decided', 'ok']);
  await desk.withdraw('run-b');
  expect([await refund(office), await refund(table)]).toEqual(Array(2).fill('403 approval_required'));
});

test('cases honour their key and are bounded, and a reset starts afresh', async () => {
  const { post, refund, desk } = await start();
  const complaint = { orderId: 'TG-1003', kind: 'complaint', request: 'It squeaks' };
  expect(await post('/cases', { ...complaint, kind: 'exchange' })).toBe('409 window_closed');
  const first = await desk.openCase(complaint, { idempotencyKey: 'one' });
  for (let count = 1; count < mostRecords; count++) await post('/cases', complaint);
  expect(await post('/cases', complaint)).toBe('429 desk_full');
  expect(await desk.openCase(complaint, { idempotencyKey: 'one' })).toEqual(first);

  await refund(lamp);
  await desk.reset();
  expect(await desk.queue()).toEqual({ reviews: [], refunds: [], cases: [] });
  expect(await refund(lamp)).toBe('ok');
});
