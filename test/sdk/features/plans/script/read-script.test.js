// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are scripts
import { describe, expect, test } from 'vitest';
import { readScript } from '../../../../../src/sdk/features/plans/script/read-script.js';

const names = ['list', 'get', 'refund', 'orders', 'send-mail', 'crm.search', 'calendar', 'askUser'];

/** Every script of this file is also read as a resumed plan reads it. */
function sitesOf(source, offered = names) {
  const { script, problems } = readScript(source, offered);
  expect(problems).toBeUndefined();
  const used = script.sites.map((site) => site.name);
  expect(readScript(script.source, used).script.sites).toEqual(script.sites);
  return script.sites;
}
const each = (field, source) => sitesOf(source).map((site) => site[field]);

describe('what is accepted', () => {
  test.each([
    ['await without async', 'const ids = [1].map((id) => await get({ id })); return ids;'],
    ['a fence', '```javascript\nreturn await get({});\n```\n'],
    ['a fence on one line', '```js return await get({});```'],
    ['escaped newlines', 'const a = await get({ id: \\"x\\" });\\nreturn a;'],
    ['escaped newlines after a comment', '// Get it\\nreturn await get({});'],
    ['escaped newlines beside a real escape', "const a = await get({});\\nreturn [a].join('\\n');"],
    ['a function that is never called', 'const id = 1;\nasync function main() { return get({ id }); }'],
    ['a bare arrow function', 'async () => { return get({}); }'],
    ['a default export', 'export default async function () { return get({}); }'],
    ['a named export', "'use strict';\nexport async function run() { return get({}); }"],
    ['an export by name', 'const run = async () => get({});\nexport default run;'],
    ['module.exports', 'async function run() { return get({}); }\nmodule.exports = { run };'],
    ['an entry test', 'function run() { return get({}); }\nif (require.main === module) run();'],
    ['tools taken apart', 'const { get, refund } = tools;\nreturn get({});'],
    ['an undeclared variable', 'order = await get({});\nfor (line of order.lines) console.log(line);'],
    [
      'main().then',
      'async function main() { return get({}); }\nmain().then(console.log).catch(console.error);',
    ],
  ])('%s', (_, source) => {
    expect(sitesOf(source)).toMatchObject([{ name: 'get' }]);
    if (!source.includes('.map(')) expect(each('isCertain', source)).toEqual([true]);
  });

  test('a period without `calendar.` is the calendar’s, unless the script has that name', () => {
    const { argument } = readScript('return lastMonth.to;', names).script.program.body[0];
    expect(argument.object).toMatchObject({ object: { name: 'calendar' }, property: { name: 'lastMonth' } });
    expect(readScript('{ const lastMonth = {}; } return lastMonth.to;', names).problems).toMatchObject([
      { code: 'unknown_name' },
    ]);
  });

  test('an escape in a string of a one-line script stays', () => {
    expect(each('args', "await get('a\\nb');")).toEqual([['a\nb']]);
  });
});

describe('names', () => {
  test('a tool can be spelt in several ways', () => {
    const source = `tools.get(); functions.get(); tools['send-mail'](); send_mail(); tools.send_mail();
      crm.search(); crm_search(); tools['crm.search']();`;
    expect(each('name', source).join()).toBe(
      'get,get,send-mail,send-mail,send-mail,crm.search,crm.search,crm.search',
    );
  });

  test('a real name wins over a respelt one', () => {
    expect(sitesOf('a_b();', ['a-b', 'a_b'])[0].name).toBe('a_b');
  });

  test('a local name shadows a tool, in its own scope only', () => {
    expect(each('name', '{ const list = [1]; console.log(list); } [1].map((get) => get); list();')).toEqual([
      'list',
    ]);
  });

  test('a variable named after the tool that fills it does not hide the tool', () => {
    expect(
      each('name', 'const orders = await orders({}); await orders({ page: 2 }); return orders;'),
    ).toEqual(['orders', 'orders']);
    expect(each('name', 'const { orders } = await orders({}); return orders;')).toEqual(['orders']);
    expect(each('name', 'orders = await orders({}); return orders;')).toEqual(['orders']);
  });

  test('a tool shadows a built-in, except where a field is read', () => {
    expect(each('name', 'return calendar({ day: calendar.today });')).toEqual(['calendar']);
  });

  test('keys and labels are not names', () => {
    expect(sitesOf('const a = { get: 1 }; list: for (;;) break list; return a.refund;')).toEqual([]);
  });
});

describe('sites', () => {
  test('are in the order of a run, with unused helpers last', () => {
    const source = `
      function unused() { return askUser('?'); }
      async function pay(id) { await refund({ id: (await get({ id })).id }); }
      const all = await list({});
      await pay(all[0]);`;
    expect(each('name', source)).toEqual(['list', 'get', 'refund', 'askUser']);
    expect(each('isCertain', source)).toEqual([true, true, true, false]);
    expect(each('line', source)).toEqual([4, 3, 3, 2]);
  });

  test.each([
    ['for (const o of await list()) { get(); for (;;) refund(); } while (1) get();', [undefined, 1, 1, 2]],
    ['(await list()).map((o) => get(o)).forEach(refund);', [undefined, 1, 2]],
    ['const f = () => get(); f(); f();', [1]],
    ['const f = () => get(); for (;;) { f(); refund(); }', [1, 1]],
    ['function f(n) { get(); if (n) f(n - 1); } f(3);', [1]],
    ['(function f(n) { get(); if (n) f(n - 1); })(3);', [1]],
    [
      '(async () => { await get(); })(); list().then((rows) => refund(rows));',
      [undefined, undefined, undefined],
    ],
  ])('loops of %s', (source, loops) => expect(each('loop', source)).toEqual(loops));

  test.each([
    ['if (await get()) refund(); else list(); get();', [true, false, false, true]],
    ['if (!(await get())) return; refund();', [true, false]],
    ['function f(a) { if (a) return; get(); } f(1); refund();', [false, true]],
    ['function f(a) { if (a) throw new Error(); } f(1); refund();', [false]],
    ['try { get(); } catch { refund(); }', [true, false]],
    [
      '(await get()) ?? list(); get() ? list() : 0; get()?.includes(list());',
      [true, false, true, false, true, false],
    ],
    ['switch (get()) { case 1: refund(); }', [true, false]],
  ])('certainty of %s', (source, certain) => expect(each('isCertain', source)).toEqual(certain));

  test.each([
    ['await refund(); const a = await get(); const b = await get(); return b;', [false, false, true]],
    ['await Promise.all([1].map((id) => refund(id))); return Promise.all([get()]);', [false, true]],
    ['[1].forEach((id) => refund(id)); [1].filter((id) => get(id));', [false, true]],
    ['const f = () => refund(); await f(); const g = () => get(); return g();', [false, true]],
    ['const f = () => refund(); await f(); return f();', [true]],
  ])('use of results in %s', (source, used) => expect(each('isResultUsed', source)).toEqual(used));

  test.each([
    [
      "get({ id: 'a', n: -1, tags: [true, null], no: undefined })",
      [{ id: 'a', n: -1, tags: [true, null] }],
      [],
    ],
    ['const n = 2, q = { n }; get({ q, text: `n=${n}`, m: q.n })', [{ q: { n: 2 }, text: 'n=2', m: 2 }], []],
    ['get({ id: Math.random(), a: [1, Date.now()] })', [{ id: null, a: [1, null] }], ['0.id', '0.a.1']],
    ['let n = 1; n++; get({ n })', [{ n: null }], ['0.n']],
    ['const ids = []; ids.push(1); get({ ids })', [{ ids: null }], ['0.ids']],
    ['const q = { a: 1 }; q.a = 2; get(q)', [null], ['0']],
    ['const q = { a: [] }; const alias = q.a; alias.push(1); get(q)', [null], ['0']],
    ['const q = {}; Object.assign(q, { a: 1 }); get(q)', [null], ['0']],
    ['const q = [{ a: 1 }]; q.forEach((row) => row.a++); get(q)', [null], ['0']],
    ['get({ a: 1, ...JSON.parse("{}") })', [null], ['0']],
    ['get(...[1])', [], ['']],
    ['[1].map(get)', [], ['']],
  ])('arguments of %s', (source, args, open) => {
    const [site] = sitesOf(source);
    expect([site.args, site.open.map((path) => path.join('.'))]).toEqual([args, open]);
  });
});

describe('titles', () => {
  test.each([
    [
      '// Step 1: Find them\nconst a = list();\n// 2. Pay\nfor (const o of a) {\n  refund();\n}',
      ['Find them', 'Pay'],
    ],
    ['// Far\nconst n = 1;\n// Near\nget();\nget();', ['Near', undefined]],
    ['get(); // Beside\nconst n = 1; // dollars\nlist();', ['Beside', undefined]],
    ['// Above\nget(); // at most 5', ['Above']],
    ['// Find the orders\n// that are late\nlist();', ['Find the orders that are late']],
    ['/**\n * Find them\n * @returns rows\n */\nlist();', ['Find them']],
    ['// --- Find them ---\n// const old = await list({});\n// await get();\nlist();', ['Find them']],
    ['// 30 days of orders (all)\nlist();', ['30 days of orders (all)']],
    ['get({\n  // the id\n  id: 1,\n});\nlist();', [undefined, undefined]],
    ['function pay() { refund(); }\n// Pay them\npay();', ['Pay them']],
  ])('of %j', (source, titles) => expect(each('title', source)).toEqual(titles));

  test('are at most 200 characters', () => {
    expect(each('title', `// ${'word '.repeat(100)}\nget();`)[0]).toHaveLength(200);
  });
});
