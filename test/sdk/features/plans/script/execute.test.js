import { describe, expect, test } from 'vitest';
import * as globals from '../../../../../src/sdk/features/plans/script/built-ins/globals.ts';
import { methodNames } from '../../../../../src/sdk/features/plans/script/built-ins/members.ts';
import { globalNames, methodsOf, staticsOf } from './language-names.js';
import { failing, runScript, startScript } from './run-script.js';

const orders = () => ({
  items: [
    { id: 1, total: 5, date: '2026-01-02' },
    { id: 2, note: 'x' },
  ],
});
const tools = { list: orders };

async function resultOf(source, options) {
  const { value, problem } = await runScript(source, { tools, ...options });
  expect(problem).toBeUndefined();
  return value;
}

const problemOf = async (source) => (await runScript(source, { tools })).problem;

describe('the language', () => {
  test.each([
    'const fs = []; for (let i = 0; i < 3; i++) fs.push(() => i); return fs.map((f) => f())',
    'const r = [typeof v, f()]; var v = 1; function f() { return 2 } return r',
    'try { x; let x } catch (e) { return e.name }',
    'const { a = 1, b: [c, , ...d], ...e } = { b: [1, 2, 3], z: 4 }; return [a, c, d, e]',
    'const a = [1, 2]; [a[0], a[1]] = [a[1], a[0]]; return a',
    'const o = { a: null, f: null }; o.a ??= 1; o.a &&= 2; o.b ||= 3; return [o, o.x?.y.z, o.f?.(), "a" in o, delete o.a, o]',
    'let s = ""; a: for (const i of [1, 2, 3]) { for (;;) { if (i === 2) continue a; if (i === 3) break a; s += i; break } } return s',
    'let s = ""; for (const n of [1, 2, 9]) switch (n) { case 1: s += "a"; default: s += "b"; break; case 2: s += "c" } return s',
    'const f = () => { try { throw 1 } catch { return 2 } finally { log.push(3) } }, log = []; return [f(), log]',
    'let n = 0; do n++; while (n < 0); for (const k in { a: 1 }) n += k; for await (const x of [1]) n += x; return n',
    'const s = new Set([1]); for (const n of s) if (n < 4) s.add(n + 1); return [...s]',
    'return [[10, 9, undefined, 1].sort(), [[1, "a"], [0, "b"], [1, "c"]].toSorted((a, b) => b[0] - a[0]), Array(2).map(() => 1)]',
    'return [1 + "2", "3" * 2, null + 1, [1, [2]] + "", "10" < "9", "1" == 1, null == undefined, -7 % 3, 2 ** -1]',
    'return ["a1b22".replace(/(\\d)(\\d)?/g, "$2-$1$$"), "a, b".split(/,\\s*/), "ab".split(/(?:)/), "a.b.".replaceAll(".", (m, i) => i)]',
    'return [..."a=1 b=2".matchAll(/(?<key>\\w)=(\\d)/g)].map((m) => [m.groups.key, m[2], m.index, "abc".search("c")])',
    'return ["x".repeat(300) + "12 y3"].map((s) => [s.match(/(\\d)\\d*/g), s.match(/y(\\d)/)[1], /^x+$/.test(s)])',
    'return ["1234567.50".replace(/\\B(?=(\\d{3})+(?!\\d))/g, ","), "é".normalize("NFD").replace(/\\p{Diacritic}/gu, "")]',
    'return [JSON.stringify({ b: [undefined, NaN], a: new Date(0), m: new Map([[1, 2]]) }, null, 1), JSON.stringify({ a: 1, b: 2 }, ["b"])]',
    'try { JSON.parse("{") } catch (e) { return [e instanceof SyntaxError, new Error("a", { cause: 1 }).cause, String(new TypeError("b"))] }',
    'const a = { n: [1] }, b = structuredClone(a); b.n.push(2); return [a, b, Math.max(...Array(5000).keys())]',
    'return [new Intl.ListFormat("en").format(["a", "b", "c"]), new Intl.NumberFormat("de").formatToParts(1.5)]',
  ])('gives what JavaScript gives: %s', async (source) => {
    const expected = await (async () => {}).constructor(source)();
    expect(await resultOf(source)).toEqual(JSON.parse(JSON.stringify(expected)));
  });

  test.each([
    ['console.log("a"); return 1', 1],
    ['console.log({ a: 1 })', { a: 1 }],
    ['console.log("a", [1]); console.log(2)', ['a [1]', 2]],
    ['const n = await get(1)', 1],
    ['const n = 1; if (n) get(2)', undefined],
    ['(async () => get(1))()', 1],
    ['main().then(console.log).catch(console.error); async function main() { return get(1) }', 1],
    ['return get(0).catch((e) => e.message).finally(() => 2)', 'No 0'],
    [
      'return [new Date(0), new Map([[1, new Set([2])]]), new Error("e")]',
      ['1970-01-01T00:00:00.000Z', { 1: [2] }, { message: 'e' }],
    ],
    [
      'const a = new Set([1, 2]), b = new Set([2, 3]); return [a.union(b), a.intersection(b), a.difference(b)]',
      [[1, 2, 3], [2], [1]],
    ],
    [
      'return [calendar.today, Object.groupBy([1, 2, 3], (n) => n % 2)]',
      ['2026-03-10', { 0: [2], 1: [1, 3] }],
    ],
  ])('the result of %s', async (source, value) => {
    expect(await resultOf(source, { tools: { get: failing(0) } })).toEqual(value);
  });

  test('offers no name beyond the listed ones', () => {
    expect(globals.globalNames).toEqual(globalNames);
    expect(methodNames).toEqual(new Set(Object.values(methodsOf).flatMap((names) => [...names])));
    for (const [name, { members }] of globals.builtInNamed)
      expect([...members.keys()], name).toEqual([...(staticsOf[name] ?? [])]);
  });

  test('has every name that the reader accepts', async () => {
    const samples = {
      list: '[]',
      text: '""',
      number: '(1)',
      boolean: 'true',
      Map: 'new Map()',
      Set: 'new Set()',
      Date: 'new Date()',
      RegExp: '/a/',
      function: '(() => 1)',
    };
    const names = [
      ...[...globalNames].filter((name) => name !== 'undefined'),
      ...Object.entries(staticsOf).flatMap(([owner, members]) =>
        [...members].map((name) => `${owner}.${name}`),
      ),
      ...Object.entries(samples).flatMap(([kind, sample]) =>
        [...methodsOf[kind]].map((name) => `${sample}.${name}`),
      ),
    ];
    const types = await resultOf(`return [${names.map((name) => `typeof ${name}`)}]`);
    expect(names.filter((_, index) => types[index] === 'undefined')).toEqual([]);
  });

  test.each([
    ['new Date().getDate()', 9],
    ['new Date(2026, 0, 31, 12)', '2026-01-31T17:00:00.000Z'],
    ['new Date("2026-07-01")', '2026-07-01T00:00:00.000Z'],
    ['new Date("2026-07-01T00:00")', '2026-07-01T04:00:00.000Z'],
    ['new Date("12/25/2026")', '2026-12-25T05:00:00.000Z'],
    ['new Date("July 1, 2026")', '2026-07-01T04:00:00.000Z'],
    ['new Date("2026-07-01T00:00+02:00")', '2026-06-30T22:00:00.000Z'],
    ['new Date("2026-03-08 02:30")', '2026-03-08T07:30:00.000Z'],
    ['new Date("2026-11-01 01:30")', '2026-11-01T05:30:00.000Z'],
    ['new Date(new Date().setDate(1))', '2026-03-02T04:00:00.000Z'],
    ['String(new Date())', 'Mon Mar 09 2026 23:00:00 GMT-0400 (Eastern Daylight Time)'],
    ['new Date().toLocaleDateString()', '9.3.2026'],
    ['new Intl.DateTimeFormat("en-GB", { hour: "numeric" }).format()', '23'],
    ['(1234.5).toLocaleString()', '1.234,5'],
  ])("uses the run's clock, time zone and locale: %s", async (source, value) => {
    expect(await resultOf(source, { locale: 'de-DE' })).toBe(value);
  });

  test('Math.random follows the seed', async () => {
    const draw = (seed) => resultOf('[Math.random(), Math.random()]', { seed });
    expect(await draw('a')).toEqual(await draw('a'));
    expect(new Set([...(await draw('a')), ...(await draw('b'))]).size).toBe(4);
  });

  test('a regular expression that cannot be used is refused before any call', async () => {
    for (const pattern of ['/a(?=b)/', 'new RegExp("(a)\\\\1")'])
      expect(await runScript(`if (get(1))\n${pattern}.test("a")`)).toMatchObject({
        batches: [],
        problem: { code: 'unsupported_syntax', line: 2 },
      });
  });
});

describe('checks that a script cannot catch', () => {
  test.each([
    ['list().items.map((o) => o.amount)', 'unknown_field', '{ id, total, date, note }'],
    ['const { rows } = list()', 'unknown_field', '{ items: […] }'],
    ['list().items.total', 'wrong_shape', 'each item an object { id, total, date }'],
    ['list().map((o) => o)', 'wrong_shape', 'Use its list, .items'],
    ['for (const o of list());', 'wrong_shape', 'Use its list, .items'],
    ['write({ a: [{ n: list().items[1].total * 2 }] })', 'invalid_argument', 'a[0].n is NaN'],
    ['write({ n: 1 / 0 })', 'invalid_argument', 'n is Infinity'],
    ['write({ ids: [undefined] })', 'invalid_argument', 'ids[0] is undefined'],
    ['write({ text: "Dear " + list().items[0].note + "," })', 'invalid_argument', '"undefined"'],
    ['write(String(list().items[0].note).toUpperCase())', 'invalid_argument', '"undefined"'],
    ['write({ text: list().items.join() })', 'invalid_argument', '"[object Object]"'],
    ['write({ text: (0 / 0).toFixed(2) })', 'invalid_argument', '"NaN"'],
    ['list().items[0].date > new Date()', 'impossible_comparison', 'text with a Date'],
    ['list().items[0].date > 5', 'impossible_comparison', 'text with a number'],
    ['new Date(0) === new Date(0)', 'impossible_comparison', 'a Date with a Date'],
    ['list().items[0] === 1', 'impossible_comparison', 'with a number'],
  ])('%s', async (source, code, words) => {
    const problem = await problemOf(`try {\n${source} } catch {} finally { write(0) }`);
    expect(problem).toEqual({ code, line: 2, message: expect.stringContaining(words) });
  });

  test.each([
    'return [o.a ?? 0, o.a || 0, o.a && 0, !o.a, o.a?.b, typeof o.a, o.a ? 1 : 0, o.a == null, o.a === undefined]',
    'const { a = 1, error } = o; if (error) return; return list().items.filter((row) => row.flag)',
    'let cursor; do cursor = o.next; while (cursor); return [o.note, o.declared, list().items.data ?? 0]',
    'o.extra = 1; const key = "a"; return [list().items[0].id, o[key], o.extra]',
    'console.log("Hello " + o.note); write({ text: "undefined is a word", note: o.note }, undefined)',
    'console.log(String(NaN)); write("finance")',
    'return [o.note > 1, "5" > 4, o === null, o !== undefined]',
  ])('allow %s', async (source) => {
    const { kind } = await runScript(`const o = list().items[0]; ${source}`, {
      tools,
      fields: new Set(['declared']),
    });
    expect(kind).toBe('done');
  });
});

describe('safety', () => {
  const owners = [
    '({})',
    '[]',
    '""',
    '(1)',
    '(() => 1)',
    'get',
    'Object',
    'new Date()',
    'new Error()',
    '/a/',
    'list()',
  ];

  test.each(['constructor', '__proto__', 'prototype'])('%s leads nowhere', async (name) => {
    for (const owner of owners) {
      const source = `const key = ["${name}".slice(0, 3) + "${name}".slice(3)]; try { return ${owner}[key] } catch {}`;
      expect((await problemOf(source))?.code, owner).toBe('script_forbidden');
    }
  });

  test('other inherited members of the host are not there, and built-ins cannot be changed', async () => {
    const source = `return ["__defineGetter__", "__lookupGetter__", "run", "source", "members", "methods"]
      .flatMap((key) => [[], {}, get, Math, () => 1, new Intl.Collator()].map((value) => typeof value[key]))`;
    expect(new Set(await resultOf(source))).toEqual(new Set(['undefined']));
    expect((await problemOf('const m = [Math][0]; m.max = 1')).code).toBe('script_forbidden');
  });

  test('data may have those names', async () => {
    const source = `const groups = {};
      for (const name of list()) { const old = groups[name]; groups[name] = { n: (old?.n ?? 0) + 1 } }
      return JSON.parse(JSON.stringify({ ...groups }))`;
    const value = await resultOf(source, {
      tools: { list: () => ['constructor', '__proto__', '__proto__'] },
    });
    expect(JSON.stringify(value)).toBe('{"constructor":{"n":1},"__proto__":{"n":2}}');
    expect({}.n).toBeUndefined();
  });

  test.each([
    'while (true);',
    'while (true) try { null.x } catch {}',
    'let s = "x"; while (true) s += s',
    'let a = [1]; while (true) a = [...a, ...a]',
    '"x".repeat(1e9)',
    '"x".padEnd(1e9)',
    'Array(1e9)',
    'Array.from({ length: 1e9 })',
    'const a = []; a[1e9] = 1',
    'const f = () => [1].map(f); f()',
    'const a = []; a.push(a); write(a)',
    'const a = []; a.push(a); a.join()',
    'let a = [1]; for (let i = 0; i < 99; i++) a = [a, a]; JSON.stringify(a)',
    'JSON.stringify(Array(1e3).fill("x".repeat(1e6)))',
    '"x".repeat(1e6).replace("x", "$\'".repeat(1e3))',
    '"a".repeat(1e5).replace(/a*b|a/g, "")',
  ])('is bounded, and no write is made: %s', async (source) => {
    const ending = await runScript(`write(1); try { ${source} } catch {} finally { write(2) }`);
    expect(ending).toMatchObject({ batches: [], problem: { code: 'script_limit' } });
  });

  test('a pattern that backtracks in JavaScript is answered', async () => {
    expect(await resultOf('/^(a+)+$/.test("a".repeat(5000) + "!")')).toBe(false);
  });

  test('50,000 rows can be grouped and sorted, and the page gets turns meanwhile', async () => {
    const rows = Array.from({ length: 50_000 }, (_, n) => ({
      group: `g${n % 40}`,
      total: (n * 7919) % 50_000,
    }));
    let turns = 0;
    const timer = setInterval(() => turns++);
    const source = `const rows = (await list()).sort((a, b) => b.total - a.total);
      return [rows[0].total, Object.keys(Object.groupBy(rows, (row) => row.group)).length]`;
    const value = await resultOf(source, { tools: { list: () => rows } }).finally(() => clearInterval(timer));
    expect(value).toEqual([49_999, 40]);
    expect(turns).toBeGreaterThan(1);
  });

  test('stops when the signal aborts', async () => {
    const controller = new AbortController();
    const running = startScript('while (true);', { signal: controller.signal }).execution.next();
    controller.abort(new Error('Stopped'));
    await expect(running).rejects.toThrow('Stopped');
  });

  test('two scripts that run at once keep apart', async () => {
    const sum = (step) => resultOf(`let n = 0; for (let i = 0; i < 2e5; i++) n += ${step}; console.log(n)`);
    expect(await Promise.all([sum(1), sum(2)])).toEqual([2e5, 4e5]);
  });
});

test.each(['01.02.2024', '25/12/2024'])('the day and the month of %s are not guessed', async (date) => {
  expect((await problemOf(`return new Date('${date}');`)).message).toContain('which is the day');
});
