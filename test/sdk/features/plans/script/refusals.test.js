// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are scripts
import { describe, expect, test } from 'vitest';
import { readScript } from '../../../../../src/sdk/features/plans/script/read-script.js';

const names = ['listOrders', 'refund', 'a-b', 'a.b'];
const problemsOf = (source) => readScript(source, names).problems ?? [];

const refused = {
  syntax_error: [
    ['const a: number = 1;', 'plain JavaScript'],
    ['refund({ id: 1', 'Close every bracket'],
    ['const total = 0; total += 1;', 'Declare it with let'],
    ['for (const i of [1]) [i] = [2];', 'Declare it with let'],
  ],
  unsupported_syntax: [
    ['class A {}', 'plain objects'],
    ['return this.total;', 'variable'],
    ['function* rows() {} rows();', 'Build a list'],
    ['return { get total() { return 1; } };', 'plain field'],
    ["import { refund } from './tools.js';", 'no imports'],
    ["await import('fs');", 'no imports'],
    ["const fs = require('fs');", 'no imports'],
    ['with ({}) {}', 'object.field'],
    ['const sql = (parts) => parts; sql`a`;', 'parentheses'],
    ['return 1n + BigInt(2);', 'ordinary numbers'],
    ['function Row() {} new Row();', 'new Row'],
    ['await new Promise((done) => done());', 'Await the tools'],
    ['setTimeout(() => refund({}), 5);', 'cannot wait'],
    ["const name = 'refund'; tools[name]({});", 'by its name'],
    ['function f() { return arguments; } f();', '...values'],
  ],
  unknown_tool: [
    ['await sum([1]);', 'The tools are: listOrders, refund'],
    ['await tools.sum([1]);', '`sum`'],
    ['a_b();', '`a_b`'],
  ],
  unknown_name: [
    ['await refund({ id: rows[0] }); const rows = await listOrders();', 'before it has a value'],
    ['const total = total + 1;', 'before it has a value'],
    ...['fetch("/")', 'window.x', 'document', 'eval("1")', 'new Function("")', 'globalThis'].map((source) => [
      source,
      'not available',
    ]),
    ['refund({ id: orderId });', '`orderId` is not defined'],
    ['{ const a = 1; } return a;', '`a` is not defined'],
    ['total += 1;', '`total` is not defined'],
    ['Math.sum([1]);', 'Math has: abs'],
    ['const range = {}; return range.from();', 'write .from, not .from(…)'],
    ['await Promise.race([refund({})]);', 'Promise has: all'],
    ["new Intl.Segmenter('en');", 'Intl has: Collator'],
    ['api.refund({});', 'Call refund(…) by itself'],
    ['listOrders.filter((o) => o);', 'is a tool'],
    ['const totals = {}; for (const o of await listOrders()) totals[o.id] = o.lines.sum();', 'method `sum`'],
    ['const [order] = await listOrders(); order.refund();', 'To use the tool'],
  ],
  script_forbidden: [
    ['[].constructor;', '.constructor'],
    ["({})['__proto__'];", '.__proto__'],
    ['const { constructor } = {};', '.constructor'],
    ['return { __proto__: [] };', '.__proto__'],
    ['Array.prototype.slice.call([]);', '.prototype'],
    ["Object.prototype.hasOwnProperty.call({}, 'a');", 'Object.hasOwn'],
    ['Math = 1;', 'built in'],
    ['async function listOrders() { return [{ id: 1 }]; } return listOrders();', 'real tool'],
    ['const refund = async () => true; refund();', 'real tool'],
    ['const tools = { refund: () => true }; tools.refund();', 'real tool'],
  ],
  template_in_quotes: [
    ['const id = 1; refund({ note: "Order ${id}" });', 'backticks'],
    ['refund({ id: "{{s1.id}}" });', 'Keep the result in a const'],
    ['const order = {}; refund({ id: "{{order.id}}" });', 'Write order.id'],
  ],
  malformed_plan: [
    ['', 'empty'],
    ['```js\n// To do\n```', 'empty'],
    ['async function pay(id) { await refund({ id }); }', 'Nothing calls `pay`'],
  ],
};

describe.each(Object.entries(refused))('%s', (code, cases) => {
  test.each(cases)('%j', (source, advice) => {
    expect(problemsOf(source)).toEqual([{ code, line: 1, message: expect.stringContaining(advice) }]);
  });
});

test.each([
  'const money = { show: (n) => n.toFixed(2) }; return money.show(1);',
  "const by = {}; by['a' + 1] = () => 1; return by.a1();",
  'const steps = [() => 1]; return steps[0]();',
  "const name = 'A'; return 'Dear {{name}}'.replace('{{name}}', name);",
  "return refund({ template: 'Dear {{first_name}}', price: '${5}' });",
  'return [new Date(), new Map(), new TypeError(), new Intl.NumberFormat().format(1), { constructor: 1 }];',
  'const refund = (id) => tools.refund({ id }); return refund(1);',
  'const orders = await listOrders(); const unused = () => orders;',
  'const later = () => rate; const rate = 2; const { a, b = a } = {}; return later() + b;',
])('accepts %s', (source) => expect(problemsOf(source)).toEqual([]));

test('every problem is found at once, each once, in the order of the lines', () => {
  const problems = problemsOf('sum(1);\nclass A {}\nsum(2);\nreturn window;');
  expect(problems.map(({ code, line }) => [code, line])).toEqual([
    ['unknown_tool', 1],
    ['unsupported_syntax', 2],
    ['unknown_name', 4],
  ]);
});

test.each([
  ['length', `return '${'a'.repeat(100_000)}';`],
  ['brackets', `${'['.repeat(40_000)}${']'.repeat(40_000)}`],
  ['blocks', `${'{'.repeat(300)}${'}'.repeat(300)}`],
  ['operators', `return 1${'+1'.repeat(40_000)};`],
  ['fields', `return Math${'.a'.repeat(40_000)};`],
  ['a pattern', `return /${'('.repeat(40_000)}${')'.repeat(40_000)}/;`],
])('a script that is too large in %s is refused', (_, source) => {
  expect(problemsOf(source)).toMatchObject([{ code: 'malformed_plan' }]);
});

test.each([
  ['helpers', (n) => `const f${n + 1}=()=>f${n}();`, 'const f0=()=>refund();', 'f3000();'],
  ['constants', (n) => `const c${n + 1}=\`\${c${n}}\${c${n}}\`;`, "const c0='a';", 'refund(c3000);'],
])('a long chain of %s is read', (_, link, first, last) => {
  const source = first + Array.from({ length: 3000 }, (_, n) => link(n)).join('') + last;
  expect(readScript(source, names).script.sites).toHaveLength(1);
});
