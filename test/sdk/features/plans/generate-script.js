// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the strings are scripts
import fc from 'fast-check';

// A typed grammar for scripts over the back office. In a form, `<num>` is any expression of that type,
// `<a:num>` declares a name that the rest of the form writes as `<a>`, and `<{}>` is a block of statements.
// The first forms of each type are its simplest, and end the recursion.

const expressions = {
  num: [
    ['0', '1', '2', '7', '0.1', '(-3)', '250', '19.99'],
    ['(<num> + <num>)', '(<num> - <num>)', '(<num> * <num>)', '(<num> / 4)', '(<num> % 3)', '(<num> | 0)'],
    [
      'Math.round(<num> * 100) / 100',
      'Math.max(0, ...<nums>)',
      'Math.min(<num>, <num>)',
      '(Math.abs(<num>) ** 0.5)',
    ],
    ['<order>.total', '<product>.stock', '<product>.price', '<orders>.length', '<text>.length', '(+<flag>)'],
    [
      '<nums>.reduce((<a:num>, <b:num>) => <a> + <b>, <num>)',
      '(<nums>.at(-1) ?? <num>)',
      '<nums>.indexOf(<num>)',
    ],
    [
      '<orders>.reduce((<a:num>, { items }) => <a> + items[0].quantity, 0)',
      '<orders>.findIndex((<a:order>) => <flag>)',
    ],
    ['Number((<num>).toFixed(1))', '(parseInt(<text>.slice(1), 10) || 0)', '(<flag> ? <num> : <num>)'],
    [
      '<date>.getDay()',
      '<date>.getMonth()',
      '<date>.getUTCDate()',
      'Math.floor((<date> - <date>) / 86400000)',
    ],
    [
      '(<map>.get(<key>) ?? 0)',
      '<map>.size',
      '<set>.size',
      '(<sums>[<key>] || 0)',
      '<text>.localeCompare(<text>)',
    ],
  ],
  key: [
    ["'paid'", "'c1'", "'Garden'", "'p2'", "'10'", "'2'"],
    ['<order>.status', '<order>.customerId', '<product>.category', '<order>.createdAt.slice(0, 7)'],
  ],
  text: [
    ["'a b'", "''", "' Mixed, Case '", "'o12'"],
    [
      '<key>',
      '<product>.name',
      '`${<text>}: ${<num>}`',
      '(<text> + <num>)',
      '`${<nums>} ${<flag>}`',
      'String(<num>)',
    ],
    [
      '<text>.toUpperCase()',
      '<text>.trim()',
      '<text>.slice(1, -1)',
      "<text>.padStart(6, '0')",
      '(<text> || <text>)',
    ],
    [
      "<text>.replaceAll(' ', '_')",
      '<text>.replace(/[aeiou]+/g, (<a:text>) => <a>.length)',
      '(typeof <num>)',
    ],
    [
      "(<text>.match(/(\\d+)/)?.[1] ?? 'none')",
      "<texts>.join('|')",
      '(<num>).toFixed(2)',
      'JSON.stringify(<sums>)',
    ],
    ['<date>.toISOString()', "<date>.toLocaleDateString('en-GB')", "(<num>).toLocaleString('en-US')"],
    ["(<orders>.find((<a:order>) => <flag>)?.id ?? 'nobody')", 'JSON.stringify({ at: <date>, n: <nums> })'],
  ],
  flag: [
    ['true', 'false'],
    ['(<num> > <num>)', '(<num> <= <num>)', '(<key> === <key>)', '(<text> < <text>)', '(<date> < <date>)'],
    ['(<flag> && <flag>)', '(<flag> || <flag>)', '(!<flag>)', '(!<num>)', "(<order>.status !== 'paid')"],
    ['<orders>.some((<a:order>) => <flag>)', '<nums>.every((<a:num>) => <flag>)', '<texts>.includes(<text>)'],
    [
      '<set>.has(<key>)',
      '<map>.has(<key>)',
      '(<key> in <sums>)',
      '/^[a-o]/i.test(<text>)',
      '(<order>.total > 200)',
    ],
  ],
  date: [
    ['new Date()', "new Date('2026-01-31')", 'new Date(2026, 2, 0)', 'new Date(Date.now() - 30 * 86400000)'],
    [
      'new Date(<order>.createdAt)',
      'new Date(<date>.getFullYear(), <date>.getMonth() - 1, 1)',
      'new Date(<date>)',
    ],
  ],
  order: [
    ['orders[0]', 'orders[6]', 'orders.at(-3)'],
    ['(<orders>[1] ?? <order>)', '({ ...<order>, total: <num> })'],
  ],
  product: [['products[1]', 'products[4]'], ['products.find(({ id }) => id === <order>.items[0].productId)']],
  orders: [
    ['orders.slice(0, 4)', 'orders.slice(-3)', 'orders.slice(5, 10)'],
    [
      '<orders>.filter((<a:order>) => <flag>)',
      '[...<orders>].sort((<a:order>, <b:order>) => <b>.total - <a>.total)',
    ],
    [
      '<orders>.toSorted((<a:order>, <b:order>) => <a>.status.localeCompare(<b>.status))',
      '[<order>, ...<orders>]',
    ],
    ['<orders>.map((<a:order>) => ({ ...<a>, total: <num> }))', '<orders>.slice(1).reverse()'],
  ],
  nums: [
    ['[3, 10, 2]', '[]', '[0.5]'],
    [
      '<orders>.map((<a:order>, <b:num>) => <num>)',
      '<nums>.filter((<a:num>) => <flag>)',
      '[...<nums>, <num>]',
    ],
    ['[...<nums>].sort()', '<nums>.toSorted((<a:num>, <b:num>) => <a> - <b>)', 'Object.values(<sums>)'],
    ['<orders>.flatMap(({ items }) => items.map((item) => item.quantity))', '[...<map>.values()]'],
    [
      'Array.from({ length: 3 }, (_, <a:num>) => <num>)',
      '[<nums>, [<nums>]].flat(2)',
      '<nums>.concat(<nums>)',
    ],
  ],
  texts: [
    ["['b', 'a', 'B']", "['paid']"],
    [
      '<orders>.map((<a:order>) => <text>)',
      "<text>.split(' ')",
      'Object.keys(<sums>)',
      '[...<set>]',
      '[...<texts>].sort()',
    ],
    [
      'Object.entries(<sums>).map(([<a:key>, <b:num>]) => <text>)',
      'Array.from(<map>.keys())',
      '<texts>.filter(Boolean)',
    ],
  ],
  sums: [
    ['({})', '({ paid: 1, c1: 2 })'],
    ['({ ...<sums>, [<key>]: <num> })', 'Object.fromEntries(<map>)', 'Object.assign({}, <sums>, <sums>)'],
    [
      '<orders>.reduce((<a:sums>, <b:order>) => { <a>[<b>.status] = (<a>[<b>.status] ?? 0) + <num>; return <a>; }, {})',
    ],
  ],
  map: [
    ['new Map()'],
    ['new Map(<orders>.map((<a:order>) => [<key>, <num>]))', 'new Map(Object.entries(<sums>))'],
  ],
  set: [['new Set()'], ['new Set(<orders>.map((<a:order>) => <key>))', 'new Set([...<set>, <key>])']],
};

const writes = [
  'updateProduct({ id: <product>.id, stock: <num> })',
  'updateProduct({ id: <product>.id, name: <text>, active: <flag> })',
  'createPurchaseOrder({ productId: <product>.id, quantity: <num> })',
  'createTicket({ customerId: <order>.customerId, subject: <text> })',
  "updateCustomer({ id: 'c2', tags: <texts> })",
];
const failingCalls = [
  'refundOrder({ id: <order>.id, amount: <num> })',
  "updateOrder({ id: <order>.id, status: 'cancelled' })",
  'getCustomer({ id: <key> })',
];

/** `<a=num>` declares a name that lasts to the end of the block. */
const simpleStatements = [
  ...Object.keys(expressions).map((type) => `const <a=${type}> = <${type}>;`),
  'const { total: <a=num>, status: <b=key>, items: [{ quantity: <c=num> }] } = <order>;',
  'const [<a=num> = <num>, ...<b=nums>] = <nums>;',
  'const { paid: <a=num> = 5, ...<b=sums> } = <sums>;',
  'const <a=orders> = (await listOrders({ customerId: <order>.customerId })).slice(0, 4);',
  'const <a=product> = await getProduct({ id: <product>.id });',
  'const [<a=order>, <b=product>] = await Promise.all([getOrder({ id: <order>.id }), getProduct({ id: <product>.id })]);',
  'const <a=orders> = await Promise.all(<orders>.map((<b:order>) => getOrder({ id: <b>.id })));',
  'const <a=nums> = await Promise.all(<orders>.map(async ({ items }) => (await getProduct({ id: items[0].productId })).stock));',
  'const <a=date> = new Date(<date>); <a>.setDate(<a>.getDate() + 20); <a>.setHours(0, 0, 0, 0);',
  'const <a=nums> = [...<nums>]; <a>.push(<num>); <a>.splice(1, 1); <a>.unshift(<num>);',
  ...[
    'total += <num>;',
    'total = <num>;',
    'total++;',
    'total ||= <num>;',
    '[total, spare] = [spare, total];',
  ],
  ...['tally[<key>] = <num>;', 'delete tally[<key>];', 'byKey.set(<key>, <num>);', 'seen.add(<key>);'],
  ...['<order>.total += 1;', '<orders>.forEach((<a:order>) => { total += <num>; });'],
  ...['num', 'text', 'flag', 'nums', 'texts', 'date'].map((type) => `out.push(<${type}>);`),
  ...[
    'await <write>;',
    'await <write>;',
    'await <write>;',
    'out.push(await <write>);',
    'out.push((await <write>).id);',
  ],
  'const <a=text> = (await <write>).id;',
  'await Promise.all(<orders>.map((<a:order>) => <write>));',
  'out.push(await <failing>.then(() => <text>).catch((error) => error.message));',
  'out.push((await Promise.allSettled(<orders>.map((<a:order>) => <failing>))).map(({ status }) => status));',
  'if (<flag> && <flag> && <flag>) await <failing>;',
];

const compoundStatements = [
  'if (<flag>) <{}>',
  'if (<flag>) <{}> else if (<flag>) <{}> else <{}>',
  'for (const <a:order> of <orders>) <{}>',
  'for (const <a:order> of <orders>) { if (<flag>) continue; <{}> if (<flag>) break; }',
  'for (const [<a:key>, <b:num>] of [...<map>].slice(0, 3)) <{}>',
  'for (const <a:key> in { ...<sums> }) <{}>',
  'for (let <a:num> = 0; <a> < 3; <a>++) <{}>',
  '{ let <a:num> = 2; while (<a>-- > 0) <{}> }',
  '{ let <a:num> = 1; do { const page = await listTickets({ page: <a> }); <{}> <a> = page.nextPage ?? 0; } while (<a> === 2); }',
  "switch (<key>) { case 'paid': <{}> case 'c1': <{}> break; default: <{}> }",
  'try { await <failing>; <{}> } catch (error) { out.push(error.message); <{}> }',
  'for (const <a:order> of <orders>) { try { await <failing>; total++; } catch { spare++; } }',
  'try { <{}> out.push(await <failing>); } catch { <{}> } finally <{}>',
  'try { <{}> if (<flag>) throw new RangeError(<text>); <{}> } catch ({ name, message }) { out.push(name, message); }',
  'const <f=helper> = async (<a:order>, <b:num> = 1) => { <{}> if (<flag>) return <num>; <{}> return <b>; };',
  'async function <f=helper>(<a:order>) { try { await <failing>; return 1; } catch { <{}> return <num>; } }',
  'async function <f:recursive>(<a:num>) { if (<a> > 1) return; <{}> await <f>(<a> + 1); } await <f>(0);',
  '{ const later = []; for (let <a:num> = 0; <a> < 2; <a>++) later.push(() => <num>); out.push(later.map((f) => f())); }',
  'if (<flag> && <flag>) { <{}> if (<flag>) return [<text>, JSON.stringify(out).slice(-500)]; }',
];

/** The same seed always gives the same script. */
export function generateScript(seed) {
  const [numbers] = fc.sample(fc.noBias(fc.infiniteStream(fc.nat())), { seed, numRuns: 1 });
  const below = (count) => numbers.next().value % count;
  const pick = (choices) => choices[below(choices.length)];
  let names = 0;

  function expression(type, scope, depth) {
    const variables = scope.filter((variable) => variable.type === type);
    if (variables.length && below(depth > 0 ? 3 : 6) > (depth > 0 ? 1 : 0))
      return pick(variables.slice(-3)).name;
    const [simplest, ...others] = expressions[type];
    return fill(pick(depth > 0 && below(6) ? others.flat() : simplest), scope, depth - 1);
  }

  function statements(outer, count, nesting) {
    const scope = [...outer];
    return Array.from({ length: count }, () => {
      const helpers = scope.filter(({ type }) => type === 'helper');
      if (helpers.length && !below(4))
        return fill(`out.push(await ${pick(helpers).name}(<order>));`, scope, 1);
      return fill(
        pick(nesting > 0 && below(5) < 2 ? compoundStatements : simpleStatements),
        scope,
        2,
        nesting - 1,
      );
    }).join('\n');
  }

  /** Fills in one form, and adds its lasting names to `scope`. */
  function fill(form, scope, depth, nesting) {
    const named = {};
    const [inner, lasting] = [[...scope], []];
    const waiting = [];
    const text = form.replace(/<(?:(\w)([:=])(\w+)|(\w+|\{\}))>/g, (_, letter, mark, type, hole, offset) => {
      if (letter) {
        named[letter] = `${type}${++names}`;
        (mark === '=' ? lasting : waiting).push({ name: named[letter], type });
        return named[letter];
      }
      if (named[hole]) return named[hole];
      // What a loop runs over, and what follows a callback, cannot see the name.
      const before = form.slice(0, offset);
      if (!/ (of|in) [[{. ]*$/.test(before)) inner.push(...waiting.splice(0));
      const visible = /reduce\(.*, $/.test(before) ? scope : inner;
      if (hole === '{}') return `{\n${statements(visible, 1 + below(3), nesting)}\n}`;
      if (hole === 'write' || hole === 'failing')
        return fill(pick(hole === 'write' ? writes : failingCalls), visible, 1);
      return expression(hole, visible, depth);
    });
    scope.push(...lasting);
    return text;
  }

  const shared = Object.entries({ total: 'num', tally: 'sums', byKey: 'map', seen: 'set' });
  const body = statements(
    shared.map(([name, type]) => ({ name, type })),
    4 + below(6),
    2,
  );
  return `const orders = await listOrders({});
const products = await listProducts({});
const out = [], tally = {}, byKey = new Map(), seen = new Set();
let total = 0, spare = 1;
${body}
return { out, total, spare, tally, byKey: [...byKey], seen: [...seen] };`;
}
