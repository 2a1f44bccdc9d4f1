import { describe, expect, test } from 'vitest';
import {
  call,
  lastResult,
  pending,
  plan,
  planOf,
  revise,
  start,
  statuses,
  tool,
  when,
} from '../../support.js';
import { idOf, listed, raiseAll, shop, summaries, untilCard } from './support.js';

const nextCard = (session, { id }) => when(session, ({ pending }) => pending.find((item) => item.id !== id));
const shopOptions = ({ tools }) => ({ tools });
const skus = ({ calls }) => calls.map(({ sku }) => sku);

describe('what a card shows', () => {
  test('each item has its values before and after, and the batch has the owner’s summary', async () => {
    const { card } = await untilCard([raiseAll], shopOptions(shop(2)));
    expect(card.summary).toBe('2 prices, $40');
    expect(card.items[1]).toMatchObject({
      summary: 'P1',
      changes: [{ field: 'Price', from: 10, to: 20 }],
      editable: { price: { type: 'number', exclusiveMinimum: 0 }, note: { type: 'string' } },
      canUndo: true,
    });
  });

  test('a batch whose describeBatch throws is counted', async () => {
    const describeBatch = () => Promise.reject(new Error('No.'));
    const { card } = await untilCard([raiseAll], shopOptions(shop(2, { describeBatch })));
    expect(card.summary).toBe('Set price × 2');
  });

  test('a value that has changed since the approval asks again', async () => {
    const { prices, tools, setPrice } = shop(2);
    const { session, card } = await untilCard([raiseAll], { tools });
    prices.P1 = 15;
    await session.approve(card.id);
    const again = await nextCard(session, card);
    expect(again.items[0].changes).toEqual([{ field: 'Price', from: 15, to: 20 }]);
    expect(skus(setPrice)).toEqual(['P0']);
  });

  test('a write with no undo, and a read that asks, are told apart', async () => {
    const tools = [
      tool('wipe', 'write', undefined, { needsApproval: true }),
      tool('peek', 'read', undefined, { needsApproval: true }),
    ];
    const { session, card } = await untilCard([call('peek'), call('wipe')], { tools });
    await session.approve(card.id);
    const [read, write] = [card.items[0], (await nextCard(session, card)).items[0]];
    expect([read.onlyReads, write.onlyReads, write.canUndo]).toEqual([true, undefined, undefined]);
  });

  test('editable must name arguments of the tool', async () => {
    await expect(start([], { tools: shop(1, { editable: ['cost'] }).tools })).rejects.toThrow(
      /editable names cost/,
    );
  });
});

describe('unticking', () => {
  test('the other rows run, and the receipt and the model say what really ran', async () => {
    const { prices, tools } = shop();
    const { session, card, ended, model } = await untilCard([raiseAll, 'Done.'], { tools });
    await session.respond(card.id, { choice: 'approve', remove: [idOf(card, 0), idOf(card, 2)] });
    const { receipt } = await ended;
    expect(prices).toEqual({ P0: 10, P1: 20, P2: 10, P3: 20 });
    expect(summaries(receipt.changed)).toEqual(['P1 (Price: 10 → 20)', 'P3 (Price: 10 → 20)']);
    expect(receipt.notChanged.map(({ outcome, error }) => [outcome, error.code])).toEqual(
      Array(2).fill(['denied', 'unticked']),
    );
    const report = lastResult(model);
    expect(report.result).toBeUndefined();
    expect(report.steps[1]).toBe('s2 setPrice: 2 left out by the user, 2 succeeded');
    expect(statuses(session)).toEqual(['succeeded', 'succeeded']);
    expect(planOf(session).scripts[0].altered).toBe(true);
  });

  test('the fact check takes the real count, and not the script’s', async () => {
    const script = plan(
      listed,
      'for (const p of all) await setPrice({ sku: p.sku, price: 20 });',
      'return all.length * 20;',
    );
    const answer = 'I raised 136 prices, to 2740 in all.';
    const { session, card, ended } = await untilCard([script, answer], {
      tools: shop(137).tools,
      factCheck: true,
    });
    await session.respond(card.id, { choice: 'approve', remove: [idOf(card, 0)] });
    expect((await ended).unverifiedFigures.map(({ text }) => text)).toEqual(['2740']);
  });

  test('a row takes its whole iteration with it, even writes that were on no card', async () => {
    const { tools, tag, setPrice } = shop(3);
    const script = plan(
      listed,
      'for (const p of all) { await tag({ sku: p.sku }); await setPrice({ sku: p.sku, price: 20 }); }',
    );
    const { session, card, ended } = await untilCard([script, 'Done.'], { tools });
    await session.respond(card.id, { choice: 'approve', remove: [idOf(card, 1)] });
    await ended;
    expect([skus(tag), skus(setPrice)]).toEqual([
      ['P0', 'P2'],
      ['P0', 'P2'],
    ]);
  });

  test('the iteration stays dropped in a later pass, after a reload', async () => {
    const { tools, tag, setPrice } = shop(2);
    const script = plan(
      listed,
      'for (const p of all) {',
      '  const marked = await announce({ sku: p.sku });',
      '  await setPrice({ sku: p.sku, price: 20 });',
      "  await askUser('Go on?');",
      '  await tag({ sku: p.sku });',
      '}',
    );
    const first = await untilCard([script, 'Done.'], { tools });
    await first.session.respond(first.card.id, { choice: 'approve', remove: [idOf(first.card, 0)] });
    await pending(first.session, 'question');
    const { session } = await first.reopen();
    await session.respond((await pending(session, 'question')).id, 'yes');
    await session.approve((await pending(session)).id);
    await session.respond((await pending(session, 'question')).id, 'yes');
    expect((await session.resume()).status).toBe('completed');
    expect([skus(setPrice), skus(tag)]).toEqual([['P1'], ['P1']]);
  });

  test('in nested loops, an inner row drops itself and an outer row drops its inner rows', async () => {
    const { tools, tag, setPrice } = shop(3);
    tag.needsApproval = true;
    const script = plan(
      listed,
      'for (const p of all) {',
      "  for (const name of ['a', 'b']) await tag({ sku: p.sku + name });",
      '  await setPrice({ sku: p.sku, price: 20 });',
      '}',
    );
    const { session, card, ended } = await untilCard([script, 'Done.'], { tools });
    expect(card.items[0].iteration.startsWith(card.items[2].iteration)).toBe(true);
    await session.respond(card.id, { choice: 'approve', remove: [idOf(card, 2), idOf(card, 3)] });
    const again = await nextCard(session, card);
    expect(summaries(again.items)).toEqual(['P1']);
    await session.approve(again.id);
    await ended;
    expect([skus(tag), skus(setPrice)]).toEqual([
      ['P1b', 'P2a', 'P2b'],
      ['P1', 'P2'],
    ]);
  });

  test('one of two equal rows can be unticked', async () => {
    const { tools, setPrice } = shop(1, { describe: undefined });
    const script = plan("for (const sku of ['P0', 'P0']) await setPrice({ sku, price: 20 });");
    const { session, card, ended } = await untilCard([script, 'Done.'], { tools });
    await session.respond(card.id, { choice: 'approve', remove: [idOf(card, 0)] });
    expect((await ended).receipt.changed).toHaveLength(1);
    expect(setPrice.calls).toHaveLength(1);
  });

  test.each([false, true])(
    'a script that needs a dropped result stops there (reload: %s)',
    async (reloads) => {
      const { tools, setPrice, announce, tag } = shop(3);
      const script = plan(
        listed,
        'const done = [];',
        'for (const p of all) done.push(await setPrice({ sku: p.sku, price: 20 }));',
        "await announce({ text: 'Changed' });",
        'await tag({ total: done.reduce((sum, { was }) => sum + was, 0) });',
      );
      const first = await untilCard([script, 'Stopped.'], { tools });
      await first.session.respond(first.card.id, { choice: 'approve', remove: [idOf(first.card, 0)] });
      const again = await nextCard(first.session, first.card);
      const { session, model } = reloads ? await first.reopen() : first;
      await session.approve(again.id);
      await session.resume();
      expect([skus(setPrice), announce.calls.length, tag.calls]).toEqual([['P1', 'P2'], 1, []]);
      expect(planOf(session).scripts[0].error.code).toBe('result_unticked');
      expect(lastResult(model).error).toMatch(/^Line 5: .* the user left out/);
    },
  );

  test('a revision cannot bring a row back, nor redo a corrected one', async () => {
    const { prices, tools, setPrice } = shop(3);
    const again = revise("for (const sku of ['P0', 'P1', 'P2']) await setPrice({ sku, price: 20 });");
    const { session, card, ended } = await untilCard([raiseAll, again, 'Done.'], { tools });
    await session.respond(card.id, {
      choice: 'approve',
      remove: [idOf(card, 0)],
      args: { [idOf(card, 2)]: { price: 12 } },
    });
    const outcome = await Promise.race([ended, nextCard(session, card)]);
    expect(outcome.status).toBe('completed');
    expect(prices).toEqual({ P0: 10, P1: 20, P2: 12 });
    expect(setPrice.calls).toHaveLength(2);
  });

  test('only the card’s own items can be removed', async () => {
    const { session, card } = await untilCard([raiseAll], shopOptions(shop()));
    await expect(session.respond(card.id, { choice: 'approve', remove: ['s2'] })).rejects.toMatchObject({
      code: 'invalid_answer',
    });
  });
});

describe('correcting', () => {
  test('a single call runs with the corrected value, and the model is told', async () => {
    const { prices, tools } = shop(1);
    const { session, card, ended, model } = await untilCard(
      [call('setPrice', { sku: 'P0', price: 20 }), 'Done.'],
      { tools },
    );
    await session.respond(card.id, { choice: 'approve', args: { sku: 'P0', price: 12.5 } });
    const { receipt, usage } = await ended;
    expect(prices.P0).toBe(12.5);
    expect(summaries(receipt.changed)).toEqual(['P0 (Price: 10 → 12.5)']);
    expect(lastResult(model).correctedByUser).toEqual({ price: 12.5 });
    expect(usage.modelCalls).toBe(2);
  });

  test('a correction is no divergence when the script runs again after a reload', async () => {
    const { prices, tools, setPrice } = shop(2);
    const script = plan(
      listed,
      'for (const p of all) await setPrice({ sku: p.sku, price: 20 });',
      "await askUser('Go on?');",
    );
    const first = await untilCard([script, 'Done.'], { tools });
    await first.session.respond(first.card.id, {
      choice: 'approve',
      args: { [idOf(first.card, 0)]: { price: 12 } },
    });
    const question = await pending(first.session, 'question');
    const { session } = await first.reopen();
    await session.respond(question.id, 'yes');
    await session.resume();
    expect(planOf(session).scripts[0].status).toBe('succeeded');
    expect([prices, setPrice.calls.length]).toEqual([{ P0: 12, P1: 20 }, 2]);
  });

  test.each([
    ['breaks the schema', { price: -1 }, /price/],
    ['is of the wrong type', { price: 'lots' }, /price/],
    ['is not editable', { sku: 'P9' }, /sku is not one of the editable/],
    ['a rule denies', { price: 5000 }, /Too dear/],
  ])('a value that %s is refused, and the card stays', async (_, args, message) => {
    const { tools, setPrice } = shop(1);
    const rules = [
      { tool: 'setPrice', args: { price: { above: 1000 } }, action: 'deny', message: 'Too dear.' },
    ];
    const { session, card } = await untilCard([call('setPrice', { sku: 'P0', price: 20 })], { tools, rules });
    await expect(session.respond(card.id, { choice: 'approve', args })).rejects.toMatchObject({
      code: 'invalid_answer',
      message: expect.stringMatching(message),
    });
    expect([session.state.pending[0].id, setPrice.calls]).toEqual([card.id, []]);
  });

  test('a value that a rule asks about is shown with that caution first', async () => {
    const { tools, prices } = shop(1);
    const rules = [
      { tool: 'setPrice', args: { price: { above: 100 } }, action: 'ask', message: 'That is dear.' },
    ];
    const { session, card, ended } = await untilCard([raiseAll, 'Done.'], { tools, rules });
    await session.respond(card.id, { choice: 'approve', args: { price: 500 } });
    const again = await nextCard(session, card);
    expect([again.cautions, again.args.price, prices.P0]).toEqual([['That is dear.'], 500, 10]);
    await session.approve(again.id);
    await ended;
    expect(prices.P0).toBe(500);
  });

  test('a value that needs a supervisor goes to them', async () => {
    const { tools, prices } = shop(1, { needsApproval: ({ price }) => (price > 100 ? 'outside' : true) });
    const sent = [];
    const approver = { send: (request) => void sent.push(request), check() {} };
    const { session, card } = await untilCard([raiseAll], { tools, approver });
    await session.respond(card.id, { choice: 'approve', args: { price: 500 } });
    await expect.poll(() => sent[0]?.summary).toBe('P0 (Price: 10 → 500)');
    expect(prices.P0).toBe(10);
  });

  test('what the visitor typed is a source, and an emptied argument is left out', async () => {
    const { tools, setPrice } = shop(1, { needsSource: ['price'] });
    const script = plan(
      listed,
      "for (const p of all) await setPrice({ sku: p.sku, price: p.price, note: 'x' });",
    );
    const { session, card, ended } = await untilCard([script, 'Done.'], { tools });
    await session.respond(card.id, { choice: 'approve', args: { price: 77, note: '' } });
    await ended;
    expect(setPrice.calls).toEqual([{ sku: 'P0', price: 77 }]);
  });

  test('checkAnswer gives the card as it would be, and stores nothing', async () => {
    const { session, card } = await untilCard([raiseAll], shopOptions(shop()));
    const before = await session.export();
    const args = { [idOf(card, 1)]: { price: 12 }, [idOf(card, 2)]: { price: 0 } };
    expect(await session.checkAnswer(card.id, { remove: [idOf(card, 0)], args })).toMatchObject({
      summary: '3 prices, $52',
      items: [
        { callId: idOf(card, 1), changes: [{ from: 10, to: 12 }] },
        { callId: idOf(card, 2), error: { code: 'invalid_arguments', fields: { argument: 'price' } } },
      ],
    });
    expect(await session.export()).toEqual(before);
    expect(await session.checkAnswer('gone', {})).toBeUndefined();
  });
});

describe('writes that were worked out before the visitor’s changes', () => {
  const withFollowers = plan(
    listed,
    'for (const p of all) { await setPrice({ sku: p.sku, price: 20 }); await tag({ sku: p.sku, price: 20 }); }',
    'await announce({ count: all.length });',
  );

  test('the iteration’s later writes and those outside the loop ask, on a card that names the change', async () => {
    const { tools, setPrice, tag, announce } = shop(3);
    const { session, card, ended } = await untilCard([withFollowers, 'Done.'], { tools });
    await session.respond(card.id, {
      choice: 'approve',
      remove: [idOf(card, 0)],
      args: { [idOf(card, 1)]: { price: 12 } },
    });
    const again = await nextCard(session, card);
    expect(again.items.map(({ tool, args }) => [tool, args.sku])).toEqual([
      ['tag', 'P1'],
      ['announce', undefined],
    ]);
    expect(again.visitorChanges).toEqual(
      expect.arrayContaining([
        { kind: 'removed', summary: 'P0 (Price: 10 → 20)' },
        { kind: 'corrected', summary: 'P1 (Price: 10 → 12)', was: 'P1 (Price: 10 → 20)' },
      ]),
    );
    expect([skus(setPrice), tag.calls]).toEqual([['P1'], []]);
    await session.respond(again.id, { choice: 'approve', remove: [idOf(again, 1)] });
    await ended;
    expect([skus(setPrice), skus(tag), announce.calls]).toEqual([['P1', 'P2'], ['P1', 'P2'], []]);
  });

  test('one that was on the same card loses its approval, even before the loop', async () => {
    const { tools, announce, setPrice } = shop(2);
    Object.assign(announce, { needsApproval: true });
    const script = plan(
      listed,
      'await announce({ count: all.length });',
      'for (const p of all) await setPrice({ sku: p.sku, price: 20 });',
    );
    const { session, card, ended } = await untilCard([script, 'Done.'], { tools });
    await session.respond(card.id, { choice: 'approve', remove: [idOf(card, 1)] });
    const again = await nextCard(session, card);
    expect([again.tool, again.items.length, announce.calls]).toEqual(['announce', 1, []]);
    await session.approve(again.id);
    await ended;
    expect([announce.calls.length, skus(setPrice)]).toEqual([1, ['P1']]);
  });

  test('a later call of the same reply asks', async () => {
    const { tools, announce } = shop(1);
    const calls = [
      { name: 'setPrice', args: { sku: 'P0', price: 20 } },
      { name: 'announce', args: { price: 20 } },
    ];
    const { session, card } = await untilCard([{ calls }], { tools });
    await session.respond(card.id, { choice: 'approve', args: { price: 12 } });
    expect([(await nextCard(session, card)).tool, announce.calls]).toEqual(['announce', []]);
  });

  test('with nothing changed, nothing asks again', async () => {
    const { tools, announce } = shop(2);
    const { session, card, ended } = await untilCard([withFollowers, 'Done.'], { tools });
    await session.respond(card.id, {
      choice: 'approve',
      remove: [],
      args: { [idOf(card, 0)]: { price: 20 } },
    });
    await ended;
    expect(announce.calls).toHaveLength(1);
  });
});
