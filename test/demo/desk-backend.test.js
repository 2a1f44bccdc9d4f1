import { expect, test } from 'vitest';
import { mostRecords } from '../../demo/server/desk/ledger.ts';
import { createDeskClient } from '../../demo/site/desk/desk-client.ts';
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
      headers: {
        'content-type': 'application/json',
        'idempotency-key': `key-${keys++}`,
        ...backend.as.robin,
        ...headers,
      },
      body: typeof body === 'string' ? body : JSON.stringify(body),
    });
    const reply = await response.json();
    return response.ok ? 'ok' : `${response.status} ${reply.error.code}`;
  }
  const ask = (id, claim) => post('/reviews', { ...claim, id, request: 'Please' });
  const decide = (id, approved, reason = 'Checked') =>
    post(`/supervisor/reviews/C-207/${id}`, { approved, reason }, backend.as.morgan);
  return { ...backend, post, ask, decide, refund: (claim, headers) => post('/refunds', claim, headers) };
}

test('a customer sees, pays, withdraws and resets only what is their own', async () => {
  const { address, as, desk, staff, ask, post, paid } = await start();
  const sams = createDeskClient(address, as.sam);
  await desk.refund(lamp, { idempotencyKey: 'one' });
  await ask('a', office);

  const { orders, refunds } = await sams.statement();
  expect([orders.map(({ id }) => id), refunds]).toEqual([['TG-2001', 'TG-2002'], []]);
  expect([await sams.findRefund('one'), await sams.findReview('a')]).toEqual([null, null]);
  expect(await post('/refunds', table, as.sam)).toBe('404 not_yours');
  await sams.withdraw('a');
  await sams.reset();
  await sams.refund(claim('TG-2001', 98_500, 'Lounge Sofa'), { idempotencyKey: 'one' });

  expect(await paid()).toEqual([
    ['TG-1001', 7925],
    ['TG-2001', 98_500],
  ]);
  expect(await staff.queue()).toMatchObject({
    reviews: [{ status: 'waiting' }],
    refunds: [{ id: 'RF-501' }, { id: 'RF-1501' }],
  });
  expect(JSON.stringify(await desk.statement())).not.toContain('Lounge Sofa');
});

test('only the supervisor sees the queue and decides', async () => {
  const { as, desk, ask, post } = await start();
  await ask('a', office);
  const renamed = { cookie: as.robin.cookie.replace('member', 'staff') };
  for (const headers of [as.robin, renamed]) {
    expect(await post('/supervisor/reviews/C-207/a', { approved: true }, headers)).toBe('401 signed_out');
    expect(await post('/supervisor/reset', {}, headers)).toBe('401 signed_out');
  }
  await expect(desk.staff.queue()).rejects.toThrow('Sign in again');
  expect(await desk.findReview('a')).toMatchObject({ status: 'waiting' });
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
  ['401 signed_out', lamp, { cookie: '' }],
  ['401 signed_out', lamp, { 'x-account': 'C-318' }],
  ['403 origin_not_allowed', lamp, { origin: 'https://other.example' }],
  ['403 origin_not_allowed', lamp, { 'sec-fetch-site': 'same-site' }],
])('%s pays nothing (%#)', async (refusal, body, headers) => {
  const { refund, paid } = await start();
  expect(await refund(body, headers)).toBe(refusal);
  expect(await paid()).toEqual([]);
});

test('a request addressed to another host name is refused', async () => {
  const { app, address, as } = await start();
  expect((await app.request('http://other.example/api/desk/statement', { headers: as.robin })).status).toBe(
    403,
  );
  expect((await app.request(`${address}/api/desk/statement`, { headers: as.robin })).status).toBe(200);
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

test('an approval pays that very order and amount, once', async () => {
  const { ask, decide, refund, staff, paid } = await start();
  expect([await ask('a', office), await ask('a', office)]).toEqual(['ok', 'ok']);
  expect([await ask('a', table), await ask('b', office)]).toEqual(['422 key_reused', '409 under_review']);
  expect([await refund(office), await refund(chair)]).toEqual(['409 under_review', '409 under_review']);
  await decide('a', true);
  expect([await refund(table), await refund(chair)]).toEqual(['403 approval_required', '409 awaits_payment']);
  expect([await refund(office), await refund(office)]).toEqual(['ok', '409 already_refunded']);
  expect((await staff.queue()).reviews).toMatchObject([{ id: 'a', status: 'paid' }]);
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
  const { ask, decide, refund } = await start();
  await ask('a', office);
  expect(await decide('a', false, ' ')).toBe('400 invalid_request');
  expect([await decide('a', false), await decide('a', true)]).toEqual(['ok', '409 already_decided']);
  expect([await refund(office), await refund(chair)]).toEqual(Array(2).fill('403 approval_required'));
  expect(await decide('missing', true)).toBe('404 not_found');
});

test('only an eligible, rightly priced, large refund reaches the supervisor', async () => {
  const { ask, staff } = await start();
  expect(await ask('a', { ...table, amountCents: 500_000 })).toBe('409 wrong_amount');
  expect(await ask('b', claim('TG-2001', 98_500, 'Lounge Sofa'))).toBe('404 not_yours');
  expect(await ask('c', lamp)).toBe('409 no_review_needed');
  expect((await staff.queue()).reviews).toEqual([]);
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
  await desk.withdraw('a');
  expect([await decide('a', true), await decide('b', true)]).toEqual(['409 already_decided', 'ok']);
  await desk.withdraw('b');
  expect([await refund(office), await refund(table)]).toEqual(Array(2).fill('403 approval_required'));
});

test('cases honour their key and are bounded, and a reset starts afresh', async () => {
  const { post, refund, desk, staff } = await start();
  const complaint = { orderId: 'TG-1003', kind: 'complaint', items: [], request: 'It squeaks' };
  expect(await post('/cases', { ...complaint, kind: 'exchange', items: ['Whiteboard'] })).toBe(
    '409 window_closed',
  );
  const first = await desk.openCase(complaint, { idempotencyKey: 'one' });
  for (let count = 1; count < mostRecords; count++) await post('/cases', complaint);
  expect(await post('/cases', complaint)).toBe('429 desk_full');
  expect(await desk.openCase(complaint, { idempotencyKey: 'one' })).toEqual(first);

  await refund(lamp);
  await desk.reset();
  expect(await staff.queue()).toEqual({ reviews: [], refunds: [], cases: [] });
  expect(await refund(lamp)).toBe('ok');
});

test('a withdrawal may come twice, or before its request', async () => {
  const { ask, desk, decide } = await start();
  await desk.withdraw('a');
  await ask('a', office);
  await desk.withdraw('a');
  expect([await decide('a', true), await ask('b', office)]).toEqual(['409 already_decided', 'ok']);
});

test('an approved refund needs no second approval, so none is left unpaid', async () => {
  const { ask, decide, refund, staff } = await start();
  await ask('a', office);
  await decide('a', true);
  expect([await ask('b', office), await ask('c', chair)]).toEqual([
    '409 no_review_needed',
    '409 awaits_payment',
  ]);
  await refund(office);
  expect((await staff.queue()).reviews).toMatchObject([{ status: 'paid' }]);
});

test('a second decision with another reason is not reported as saved', async () => {
  const { ask, decide } = await start();
  await ask('a', office);
  expect([await decide('a', true), await decide('a', true), await decide('a', true, 'Other')]).toEqual([
    'ok',
    'ok',
    '409 already_decided',
  ]);
});

test('an item is exchanged or refunded once, and never both', async () => {
  const { post, refund, staff } = await start();
  const exchange = (...items) =>
    post('/cases', { orderId: 'TG-1006', kind: 'exchange', items, request: 'It wobbles' });
  expect([await exchange('Footrest'), await exchange('Footrest')]).toEqual(['ok', '409 already_exchanged']);
  expect(await refund(claim('TG-1006', 4800, 'Footrest'))).toBe('409 already_exchanged');
  expect([await refund(claim('TG-1006', 3450, 'Cable Tray')), await exchange('Cable Tray')]).toEqual([
    'ok',
    '409 already_refunded',
  ]);
  expect((await staff.queue()).cases).toHaveLength(1);
});

test('complaints about one order make one case, and none of their words are lost', async () => {
  const { post, staff } = await start();
  for (const request of ['It squeaks', 'It squeaks', 'It is scratched']) {
    await post('/cases', { orderId: 'TG-1003', kind: 'complaint', items: [], request });
  }
  expect((await staff.queue()).cases).toMatchObject([
    { id: 'CS-301', request: 'It squeaks' },
    { id: 'CS-301', request: 'It is scratched' },
  ]);
});
