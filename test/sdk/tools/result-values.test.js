import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { direct, planned, play, use } from '../features/rules/harness.js';
import { callsOf, lastResult } from '../support.js';

const returning = (value) => ({ get: { effect: 'read', gives: () => value } });
const callFor = async (value) => callsOf((await play(returning(value), [direct(use('get'))])).session)[0];

class Money {
  #cents;
  constructor(cents) {
    this.#cents = cents;
  }
  get amount() {
    return this.#cents / 100;
  }
  get negated() {
    return new Money(-this.#cents);
  }
}
class Folder {
  #children;
  constructor(...children) {
    this.#children = children;
  }
  get children() {
    return [...this.#children];
  }
}
class Order extends Folder {
  id = 'A';
  get total() {
    return new Money(250);
  }
  refund() {}
}
class Sku {
  #text = 'B-1';
  toString() {
    return this.#text;
  }
}

test.each([
  ['a class with only getters', new Money(250), { amount: 2.5 }],
  [
    'fields beside inherited getters',
    new Order(new Folder()),
    { id: 'A', total: { amount: 2.5 }, children: [{ children: [] }] },
  ],
  [
    'a proxy of one',
    new Proxy(new Order(), { get: (target, key) => target[key] }),
    { id: 'A', total: { amount: 2.5 }, children: [] },
  ],
  ['a class that only prints itself', [new Sku()], ['B-1']],
  ['a Map and a Set', new Map([['a', new Set([1])]]), [['a', [1]]]],
  ['an iterator', new Map([['a', 1]]).keys(), ['a']],
  [
    'an Error',
    [Object.assign(new RangeError('Too far'), { code: 7, request: { key: 'k' } })],
    [{ name: 'RangeError', message: 'Too far', code: 7 }],
  ],
  ['typed arrays', [new Float32Array([0.5]), Uint8Array.of(1, 2).buffer], [[0.5], [1, 2]]],
  [
    "the platform's collections",
    [new URLSearchParams('a=1'), new Headers({ b: '2' })],
    [[['a', '1']], [['b', '2']]],
  ],
  ["the platform's records", new TextDecoder(), { encoding: 'utf-8', fatal: false, ignoreBOM: false }],
  ['boxed values', [Object(1), /a/i], [1, '/a/i']],
  [
    'a text file',
    { file: new File(['a,b'], 'x.csv', { type: 'text/csv' }) },
    { file: { name: 'x.csv', type: 'text/csv', bytes: 3, text: 'a,b' } },
  ],
  [
    'a Blob',
    new Blob(['abc'], { type: 'image/png' }),
    { type: 'image/png', bytes: 3, url: 'data:image/png;base64,YWJj' },
  ],
  ['no prototype', Object.create(null), {}],
])('a result of %s gives its values', async (_, returned, result) => {
  const made = await callFor(returned);
  expect([made.result, made.warning]).toEqual([result, undefined]);
});

class Broken {
  get good() {
    return 1;
  }
  get bad() {
    throw new Error('Not loaded');
  }
}
const revoked = Proxy.revocable({}, {});
revoked.revoke();

test.each([
  ['a getter that throws', new Broken(), { good: 1, bad: '[unreadable (Not loaded)]' }],
  ['nothing but private fields', new (class Vault {})(), '[an instance of Vault]'],
  ['a revoked proxy', [revoked.proxy], [expect.stringContaining('unreadable')]],
])('a result with %s says what is missing', async (_, returned, result) => {
  expect(await callFor(returned)).toMatchObject({ result, warning: { code: 'result_not_json' } });
});

const bytes = Buffer.concat(
  Array.from({ length: 1400 }, (_, at) => createHash('sha512').update(`${at}`).digest()),
);
const base64 = bytes.toString('base64');
const image = `data:image/png;base64,${base64}`;
const hasBase64 = ({ requests }) =>
  /[\w+/-]{60}/.test(JSON.stringify(requests.map(({ messages }) => messages)));

describe('binary data', () => {
  test.each([
    ['a data URL', image],
    ['a data URL in HTML', `<p>Lamp</p><img src="${image}">`],
    ['a data URL that is not base64', `data:image/svg+xml;charset=utf-8,${bytes.toString('hex')}`],
    ['bare base64', base64],
    ['base64url', bytes.toString('base64url')],
    ['base64 in lines', base64.replace(/.{76}/g, '$&\r\n')],
    ["base64 in Ruby's lines", base64.replace(/.{60}/g, '$&\n')],
    ['base64 in an address', `https://example.com/view?image=${base64}`],
    ['base64 in JSON text', JSON.stringify({ base64 }).replaceAll('/', '\\/')],
    ['a small PNG', `iVBORw0KGgo${base64.slice(0, 80)}`],
    ['bytes', new Uint8Array(bytes)],
  ])('as %s reaches the model as a note, which later requests repeat', async (_, photo) => {
    const { model, session } = await play(returning({ items: [{ photo }], price: 5 }), [direct(use('get'))]);
    await session.send('More');
    expect(lastResult(model)).toEqual({
      items: [{ photo: expect.stringContaining(' kB, not shown') }],
      price: 5,
    });
    expect(hasBase64(model)).toBe(false);
    expect(model.requests[2].messages.slice(0, 4)).toEqual(model.requests[1].messages);
  });

  test('goes whole from one tool to another, in a script or from an earlier call', async () => {
    const tools = { ...returning({ image }), save: {} };
    const { ran, model } = await play(tools, [
      direct(use('get')),
      planned(
        "await save({ first: earlier('r1-1').image, second: (await get({})).image });",
        'return get({});',
      ),
    ]);
    expect(ran.find(({ name }) => name === 'save').args).toEqual({ first: image, second: image });
    expect(JSON.stringify(model.requests[1])).toContain('r1-1');
    expect(hasBase64(model)).toBe(false);
  });

  test('stays out of askModel, an error and read_more', async () => {
    const fail = { effect: 'read', gives: () => new Error(`Bad image ${image}`) };
    const { model } = await play({ ...returning({ image }), fail }, [
      direct(use('get'), use('fail')),
      direct(use('read_more', { handle: 'r1-1', path: '/image', offset: 50 })),
      planned("return askModel({ task: 'Describe it.', data: await get({}) });"),
      'A lamp.',
    ]);
    expect([model.requests.length, hasBase64(model)]).toEqual([5, false]);
  });

  test('is never replaced by its note in a call', async () => {
    const { ran, model } = await play({ save: {} }, [
      direct(use('save', { image: '[image/png, 90 kB, not shown]' })),
    ]);
    expect([ran, lastResult(model).error]).toEqual([[], expect.stringContaining('Pass the data itself')]);
  });

  test.each([
    ['a cursor', base64.slice(0, 400)],
    ['a signed address', `https://files.example.com/a?token=${bytes.toString('base64url').slice(0, 1200)}`],
    ['hashes', bytes.toString('hex').slice(0, 1280).replace(/.{64}/g, '$&\n').toUpperCase()],
    ['prose', `The data: a,b. ${'-'.repeat(1200)}`],
  ])('is not seen in %s', async (_, text) => {
    expect(lastResult((await play(returning(text), [direct(use('get'))])).model)).toBe(text);
  });
});
