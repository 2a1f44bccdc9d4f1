import { scriptedModel } from 'agent-chat/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { call, deferred, pause, pending, plan, tool, when } from '../support.js';
import { offline, openSite, say, titles, webStorage } from './site.js';

afterEach(() => vi.useRealTimers());

const paying = ({ messages }) => (messages.at(-1).role === 'tool' ? 'Paid.' : call('pay'));
const completed = (session) => when(session, ({ runs }) => runs[0]?.status === 'completed');
const answer = (status, body, type = 'text/html') =>
  new Response(body, { status, headers: { 'content-type': type } });

describe('history follows the verified user', () => {
  test('with no setting, and not even by id does one reach another’s', async () => {
    const site = openSite();
    const { id } = await site.load().session();
    await say(site.load(), 'Alice’s');
    site.user = 'bob';
    expect(await titles(site.load())).toEqual([]);
    await expect(site.load().session(id)).rejects.toMatchObject({ code: 'no_such_session' });
    await expect(site.load().exportSession(id)).rejects.toMatchObject({ code: 'no_such_session' });
    site.user = 'alice';
    expect(await titles(site.load())).toEqual(['Alice’s']);
  });

  test.each([
    ['signed out', (site) => (site.user = ''), 'unauthorized'],
    ['offline', (site) => (site.intercept = offline), 'network_error'],
    [
      'behind a gateway that is down',
      (site) => (site.intercept = () => answer(502, 'Bad gateway')),
      'model_error',
    ],
    [
      'in a deploy that answers 404',
      (site) => (site.intercept = () => answer(404, 'No such app')),
      'model_error',
    ],
    [
      'given an offline page',
      (site) => (site.intercept = () => answer(200, '<p>Offline')),
      'invalid_response',
    ],
    [
      'when only the route fails',
      (site) => (site.intercept = (route) => (route === 'identity' ? offline() : undefined)),
      'network_error',
    ],
    [
      'sent to the sign-in page',
      (site) =>
        (site.intercept = () => Object.defineProperty(answer(200, '<form>'), 'redirected', { value: true })),
      'unauthorized',
    ],
  ])('nothing is shown %s: neither the last user’s nor what has no user', async (_, change, code) => {
    const site = openSite();
    await site.store('Nobody’s');
    await say(site.load(), 'Alice’s');
    change(site);
    await expect(site.load().sessions()).rejects.toMatchObject({ code });
    await expect(site.load().session()).rejects.toMatchObject({ code });
  });

  test('a site that has just gained the route shows a stranger nothing of what it stored without', async () => {
    const site = openSite();
    site.intercept = (route) => (route === 'identity' ? answer(404, '') : undefined);
    await say(site.load(), 'Nobody’s');
    Object.assign(site, { intercept: undefined, user: '' });
    await expect(site.load().sessions()).rejects.toMatchObject({ code: 'unauthorized' });
  });

  test('an endpoint without the route, behind the site’s own sign-in, works once the visitor has signed in', async () => {
    const site = openSite();
    site.intercept = () => answer(401, '');
    await expect(site.load().sessions()).rejects.toMatchObject({ code: 'unauthorized' });
    site.intercept = (route, request) =>
      route === 'identity' ? answer(404, '') : site.model.handler(request);
    expect(await say(site.load(), 'Hello')).toMatchObject({ text: 'Hi.' });
  });

  test('people who share one sign-in are still kept apart by `user`', async () => {
    const site = openSite();
    await say(site.load({ user: 'early' }), 'Early shift');
    await say(site.load({ user: 'late' }), 'Late shift');
    expect([await titles(site.load({ user: 'early' })), await titles(site.load({ user: 'late' }))]).toEqual([
      ['Early shift'],
      ['Late shift'],
    ]);
  });

  test('a server that has verified its own callers does not ask', async () => {
    const site = openSite();
    await say(site.load({ user: 'a', identity: { user: 'a' } }), 'Of a');
    expect([await titles(site.load({ identity: {} })), site.routes]).toEqual([[], ['chat/completions']]);
  });

  test('a caller admitted with no user has history in that tab alone, until someone signs out of it', async () => {
    const site = openSite(undefined, { auth: (request) => request.headers.has('cookie') });
    await say(site.load(), 'A guest’s');
    const own = sessionStorage;
    vi.stubGlobal('sessionStorage', webStorage());
    expect(await titles(site.load())).toEqual([]);
    vi.stubGlobal('sessionStorage', own);
    expect(await titles(site.load())).toEqual(['A guest’s']);

    site.user = '';
    await expect(site.load().session()).rejects.toMatchObject({ code: 'unauthorized' });
    site.user = 'bob';
    expect(await titles(site.load())).toEqual([]);
  });

  test('what a closed tab left is deleted after a week', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const site = openSite(undefined, { auth: () => true });
    const guest = site.load();
    await say(guest, 'A guest’s');
    vi.advanceTimersByTime(8 * 86_400_000);
    vi.stubGlobal('sessionStorage', webStorage());
    await site.load().session();
    await expect.poll(() => site.journal.list(guest.scope)).toEqual([]);
  });

  test('with no sign-in it belongs to the browser, and `user` works as before', async () => {
    const site = openSite(undefined, { auth: 'anonymous' });
    await site.store('Anyone’s');
    await site.store('Carol’s', { user: 'carol' });
    expect([await titles(site.load()), await titles(site.load({ user: 'carol' }))]).toEqual([
      ['Anyone’s'],
      ['Carol’s'],
    ]);
    expect(await site.load().unclaimedSessions()).toEqual([]);
  });

  test.each([
    ['404', () => answer(404, '{"error":{"code":"not_found"}}', 'application/json')],
    ['405', () => answer(405, '')],
    ['a single-page app', () => answer(200, '<!doctype html>')],
    ['a gateway’s 403', () => answer(403, 'Missing Authentication Token')],
    ['a failure of CORS', offline],
  ])(
    'an endpoint whose route gives %s works by `user`, is sent no new header, and opens offline',
    async (_, reply) => {
      const site = openSite();
      site.intercept = async (route, request) => {
        if (route === 'identity') return reply();
        if (request.headers.has('agent-chat-user')) offline();
        return (await request.clone().json()).messages ? site.model.handler(request) : answer(400, '');
      };
      await site.store('Carol’s', { user: 'carol' });
      const agent = site.load({ user: 'carol' });
      expect(await say(agent, 'More')).toMatchObject({ text: 'Hi.' });
      expect([await titles(agent), site.routes.filter((route) => route === 'identity').length]).toEqual([
        ['Carol’s'],
        1,
      ]);
      site.intercept = offline;
      expect(await titles(site.load({ user: 'carol' }))).toEqual(['Carol’s']);
    },
  );
});

describe('when the cookie changes under an open page', () => {
  test('an approval is not taken, the session shows nothing more, and its owner finds it still pending', async () => {
    const site = openSite(paying);
    const pay = tool('pay', 'write', () => site.user, { needsApproval: true });
    const agent = site.load({ tools: [pay] });
    const changes = vi.fn();
    agent.on('user-change', changes);
    const session = await agent.session();
    const running = session.send('Pay');
    const { id } = await pending(session);

    site.user = 'bob';
    expect(await session.approve(id)).toBe(false);
    expect(await running).toMatchObject({ status: 'stopped', reason: 'user_changed' });
    expect(session.state).toEqual({
      id: session.id,
      title: '',
      runs: [],
      pending: [],
      notice: expect.objectContaining({ code: 'user_changed' }),
    });
    await expect(session.export()).rejects.toMatchObject({ code: 'user_changed' });
    expect([await titles(agent), changes.mock.calls.length]).toEqual([[], 1]);

    site.user = 'alice';
    const again = await agent.session();
    await pause(50);
    expect([again.state.pending[0].id, pay.calls]).toEqual([id, []]);
    await again.approve(id);
    await completed(again);
    expect(pay.calls).toHaveLength(1);
  });

  test('the next user’s message does not reach the first user’s conversation', async () => {
    const site = openSite();
    const agent = site.load();
    const session = await agent.session();
    site.user = 'bob';
    expect(await session.send('Bob’s')).toMatchObject({ reason: 'user_changed' });
    site.user = 'alice';
    expect((await agent.session()).state.runs).toEqual([]);
  });

  test.each(['bob', ''])(
    'a write in flight is recorded for its own user, unheard by the page of "%s"',
    async (next) => {
      const site = openSite(paying);
      const [begun, paid] = [deferred(), deferred()];
      const pay = tool('pay', 'write', () => begun.resolve() ?? paid.promise);
      const agent = site.load({ tools: [pay] });
      const heard = vi.fn();
      agent.on('tool-end', heard);
      say(agent, 'Pay');
      await begun.promise;
      site.user = next;
      await agent.sessions().catch(() => {});
      paid.resolve('receipt 7');
      await pause(20);
      expect([heard.mock.calls, site.model.requests.length]).toEqual([[], 1]);

      site.user = 'alice';
      await completed(await agent.session());
      expect([pay.calls.length, site.model.requests[1].messages.at(-1).content]).toEqual([
        1,
        expect.stringContaining('receipt 7'),
      ]);
    },
  );

  test.each(['bob', ''])(
    'a model request that is refused for "%s" leaves the run to carry on later',
    async (next) => {
      const site = openSite(paying);
      const pay = tool('pay', 'write', () => Object.assign(site, { user: next }).user);
      const agent = site.load({ tools: [pay] });
      expect(await say(agent, 'Pay')).toMatchObject({ reason: 'user_changed' });
      expect(site.model.requests).toHaveLength(1);
      site.user = 'alice';
      await completed(await agent.session());
    },
  );

  test('a write is not preceded by a request of its own within a second of an answer, and is after that', async () => {
    vi.useFakeTimers({ toFake: ['Date', 'performance'] });
    const site = openSite([plan('await pay({ n: 1 });', 'await pay({ n: 2 });', 'await pay({ n: 3 });')]);
    const pay = tool('pay', 'write', ({ n }) => {
      site.routes.push(`pay ${n}`);
      if (n === 2) site.user = 'bob';
      vi.advanceTimersByTime(600);
    });
    await say(site.load({ tools: [pay] }), 'Pay');
    expect(site.routes.slice(2)).toEqual(['chat/completions', 'pay 1', 'pay 2', 'identity']);
  });

  test('an approval waits, and says so, while the user cannot be verified', async () => {
    const site = openSite(paying);
    const pay = tool('pay', 'write', undefined, { needsApproval: true });
    const session = await site.load({ tools: [pay] }).session();
    session.send('Pay');
    const { id } = await pending(session);
    site.intercept = offline;
    session.approve(id);
    await when(session, ({ notice }) => notice?.code === 'user_unverified');
    expect(pay.calls).toEqual([]);
    site.intercept = undefined;
    await completed(session);
    expect([pay.calls.length, session.state.notice]).toEqual([1, undefined]);
  });

  test('messages keep their order, and Stop its place, though the answers cross', async () => {
    const site = openSite(() => pause(500).then(() => 'Hi.'));
    const session = await site.load().session();
    const delays = [30, 0];
    site.intercept = () => pause(delays.shift());
    const sent = [session.send('One'), session.send('Two')];
    await session.stop();
    await Promise.all(sent);
    expect(session.state.runs.map(({ input, status }) => `${input} ${status}`)).toEqual([
      'One stopped',
      'Two stopped',
    ]);
  });
});

describe('what was stored before', () => {
  async function storePending(site, options) {
    const pay = tool('pay', 'write', undefined, { needsApproval: true });
    const old = site.load({ endpoint: undefined, model: scriptedModel(paying), tools: [pay], ...options });
    const session = await old.session();
    session.send('Pay');
    const card = await pending(session);
    old.close();
    return {
      pay,
      card,
      id: session.id,
      scope: old.scope,
      records: await site.journal.read(old.scope, session.id, 0),
    };
  }

  test('under a page-set user moves to whoever is verified then, with its keys, and to nobody after', async () => {
    const site = openSite(paying);
    const { pay, card, id } = await storePending(site, { user: 7 });
    const agent = site.load({ user: 7, tools: [pay] });
    expect(await titles(agent)).toEqual(['Pay']);
    site.user = 'bob';
    expect([await titles(agent), await titles(site.load({ user: 7 }))]).toEqual([[], []]);

    site.user = 'alice';
    const session = await site.load({ tools: [pay] }).session(id);
    await session.approve(card.id);
    await completed(session);
    expect(pay.keys).toEqual([`${card.runId}-1`]);
  });

  test('is moved whole and once, wherever storage fails on the way', async () => {
    for (let failsAt = 1, hasFailed = true; hasFailed; failsAt++) {
      const site = openSite(paying);
      const { id, scope, records } = await storePending(site, { user: 7 });
      let left = failsAt;
      const failing =
        (method) =>
        (...args) =>
          --left > 0 ? site.journal[method](...args) : Promise.reject(new Error('Gone'));
      const journal = Object.fromEntries(
        Object.keys(site.journal).map((method) => [method, failing(method)]),
      );
      await site
        .load({ user: 7, journal })
        .sessions()
        .catch(() => {});
      hasFailed = left <= 0;

      const [agent, other] = [site.load({ user: 7 }), site.load({ user: 7 })];
      expect(await Promise.all([titles(agent), titles(other)])).toEqual([['Pay'], ['Pay']]);
      expect([(await agent.exportSession(id)).records, await site.journal.list(scope)]).toEqual([
        records,
        [],
      ]);
    }
  });

  test('does not replace a conversation that has the same id', async () => {
    const site = openSite();
    await (await site.load().newSession({ id: 'main' })).send('New');
    await site.store('Old', { user: 7, id: 'main' });
    expect((await titles(site.load({ user: 7 }))).sort()).toEqual(['New', 'Old']);
  });

  test('with no user is only offered, untitled, and once claimed waits like an import', async () => {
    const site = openSite(paying);
    const { pay, id } = await storePending(site);
    const agent = site.load({ tools: [pay] });
    await expect(agent.session(id)).rejects.toMatchObject({ code: 'no_such_session' });
    expect([await titles(agent), await agent.unclaimedSessions()]).toEqual([
      [],
      [{ id, updatedAt: expect.any(Number) }],
    ]);

    const session = await agent.claimSession(id);
    await pause(50);
    expect([session.state.pending, site.model.requests]).toMatchObject([
      [{ kind: 'resume', reason: 'imported' }],
      [],
    ]);
    expect([await titles(agent), await agent.unclaimedSessions()]).toEqual([['Pay'], []]);
    await expect(agent.claimSession(id)).rejects.toMatchObject({ code: 'no_such_session' });
  });
});

describe('signOut deletes the leaving user’s sessions, and only theirs', () => {
  test.each([
    ['after close', (_, agent) => agent.close() ?? agent],
    [
      'after the cookie has gone',
      async (site, agent) => {
        site.user = '';
        await agent.sessions().catch(() => {});
        return agent;
      },
    ],
    ['on a logout page', (site) => Object.assign(site, { user: '' }).load()],
    ['on a page that is offline', (site) => Object.assign(site, { intercept: offline }).load()],
    ['on a page that has opened nothing', (site) => site.load()],
  ])('%s', async (_, leave) => {
    const site = openSite();
    await site.store('Nobody’s');
    await say(Object.assign(site, { user: 'bob' }).load(), 'Bob’s');
    const agent = Object.assign(site, { user: 'alice' }).load();
    await say(agent, 'Alice’s');
    await (await leave(site, agent)).signOut();

    expect(await titles(Object.assign(site, { user: 'alice', intercept: undefined }).load())).toEqual([]);
    const bobs = Object.assign(site, { user: 'bob' }).load();
    expect([await titles(bobs), await bobs.unclaimedSessions()]).toMatchObject([['Bob’s'], { length: 1 }]);
  });

  test('after the page has cleared `user`', async () => {
    const site = openSite(undefined, { auth: 'anonymous' });
    await say(site.load({ user: 'bob' }), 'Bob’s');
    await say(site.load({ user: 'alice' }), 'Alice’s');
    await site.load().signOut();
    expect([await titles(site.load({ user: 'alice' })), await titles(site.load({ user: 'bob' }))]).toEqual([
      [],
      ['Bob’s'],
    ]);
  });
});

describe('a clock that is wrong', () => {
  test('by stepping back does not make an older session the latest, in this tab or another', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const site = openSite();
    const [agent, other] = [site.load(), site.load()];
    const first = await other.newSession();
    vi.advanceTimersByTime(60_000);
    await (await agent.newSession()).send('Before');
    vi.setSystemTime(Date.now() - 3_600_000);
    await (await agent.newSession()).send('After');
    expect(await titles(site.load())).toEqual(['After', 'Before']);
    await pause(20);
    await first.send('Last');
    expect((await site.load().session()).id).toBe(first.id);
  });

  test('by jumping ahead does not expire what the server’s clock says is fresh', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const site = openSite();
    await say(site.load(), 'Fresh');
    const real = await fetch(new URL('http://site.invalid/api/identity'), { method: 'POST' });
    vi.advanceTimersByTime(365 * 86_400_000);
    site.intercept = () => real.clone();
    expect(await titles(site.load({ retentionDays: 7 }))).toEqual(['Fresh']);
    site.intercept = undefined;
    expect(await titles(site.load({ retentionDays: 7 }))).toEqual([]);
  });
});
