import { describe, expect, test } from 'vitest';
import { readConversation } from '../../demo/server/embedded/chat/conversation.ts';
import { dialectFor, writeCalls } from '../../demo/server/embedded/chat/dialect.ts';
import { replyGrammar } from '../../demo/server/embedded/grammar/reply-grammar.ts';

/** A GBNF matcher. Each expression becomes a function from a position to the positions where it can end. */
function matches(grammar, text) {
  const rules = new Map();
  const step = (starts, part) => [...new Set(starts.flatMap(part))];
  const repeat = (part, least, most) => (start) => {
    const ends = [];
    for (let count = 0, now = [start]; now.length && count <= most; count++, now = step(now, part)) {
      if (count >= least) ends.push(...now);
    }
    return ends;
  };
  function atom(token, tokens) {
    if (token === '(') return choice(tokens);
    if (token[0] === '[') return (at) => (new RegExp(token).test(text.charAt(at)) ? [at + 1] : []);
    if (token[0] !== '"') return (at) => rules.get(token)(at);
    const word = JSON.parse(token);
    return (at) => (text.startsWith(word, at) ? [at + word.length] : []);
  }
  function choice(tokens) {
    const options = [[]];
    for (let token = tokens.shift(); token && token !== ')'; token = tokens.shift()) {
      const parts = options.at(-1);
      const counts = { '?': [0, 1], '*': [0, Infinity] }[token] ?? (token[0] === '{' && token.match(/\d+/g));
      if (token === '|') options.push([]);
      else
        parts.push(
          counts ? repeat(parts.pop(), Number(counts[0]), Number(counts.at(-1))) : atom(token, tokens),
        );
    }
    return (at) => options.flatMap((parts) => parts.reduce(step, [at]));
  }
  for (const [, name, body] of grammar.matchAll(/^(\S+) ::= (.*)$/gm)) {
    rules.set(name, choice(body.match(/"(\\.|[^"])*"|\[(\\.|[^\]])*\]|\{[\d,]+\}|[\w-]+|\S/g)));
  }
  return rules.get('root')(0).includes(text.length);
}

const properties = {
  colour: { enum: ['red', 'blue'] },
  city: { enum: ['Oslo', 'Lima'] },
  owner: { type: 'string' },
  from: { type: 'string', format: 'date' },
  limit: { type: 'integer', minimum: 1, maximum: 9 },
};
const tools = [
  {
    name: 'findCars',
    description: 'Find cars.\nReturns {cars:[{id:string,name:string}]}',
    parameters: { properties },
  },
  { name: 'wash', parameters: { properties: { id: { type: 'string' } }, required: ['id'] } },
  { name: 'create_plan' },
  { name: 'revise_plan' },
].map((tool) => ({ function: tool }));

const status =
  '\n\n<status>\nToday: Monday 2030-02-04 (UTC). Last month: 2030-01-01 to 2030-01-31.\n</status>';
const asked = (text) => [{ role: 'user', content: text + status }];
const afterPlan = (...steps) => [
  { role: 'user', content: 'Wash the cars' },
  { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'create_plan', arguments: '{}' } }] },
  { role: 'tool', tool_call_id: 'a', content: JSON.stringify({ steps }) + status },
];
const step = (id, tool, rest) => ({ id, title: 'Do it', tool, ...rest });
const find = (args) => step('s1', 'findCars', { args });
const plan = (...steps) => ({ name: 'create_plan', arguments: { goal: 'Wash', steps } });
const revision = (...steps) => ({ name: 'revise_plan', arguments: { steps } });

const allowsWith = (dialect) => (messages, reply) =>
  matches(
    replyGrammar(readConversation({ messages, tools }), dialect),
    typeof reply === 'string' ? reply : writeCalls([reply].flat(), dialect),
  );

describe('a model trained on tools', () => {
  const allows = allowsWith(dialectFor('{% if tools %}<tool_call>'));
  const direct = (args) => ({ name: 'findCars', arguments: args });

  test.each([
    ['an answer', 'There are "two".\n\n- a', true],
    ['words before a call', `1 < 2. ${writeCalls([direct({})], dialectFor('<tool_call>'))}`, true],
    ['a broken call after words', 'Well. <tool_call>{}', false],
    ['parallel calls', [direct({}), direct({ city: 'Lima', owner: 'A "B"', limit: 9 })], true],
    ['an unknown tool', { name: 'fly', arguments: {} }, false],
    ['an unknown argument', direct({ speed: 1 }), false],
    ['a value outside an enum', direct({ colour: 'green' }), false],
    ['a number out of range', direct({ limit: 10 }), false],
    ['words for a date', direct({ from: 'last month' }), false],
    ['a missing argument', { name: 'wash', arguments: {} }, false],
    [
      'a reference for a number',
      plan(find({}), step('s2', 'findCars', { args: { limit: '{{s1.n}}' } })),
      true,
    ],
    ['a reference to itself', plan(find({ limit: '{{s1.n}}' })), false],
    ["another tool's arguments in a step", plan(step('s1', 'wash', { args: { colour: 'red' } })), false],
    [
      'an instruction step',
      plan({ id: 's1', title: 'Pick', instruction: 'Pick one', output: { type: 'string' } }),
      true,
    ],
    ['a revision with no plan', revision(find({})), false],
  ])('%s', (_, reply, allowed) => expect(allows(asked('Hello'), reply)).toBe(allowed));

  test('a revision takes new ids, and refers only to steps that succeeded', () => {
    const messages = afterPlan({ id: 's1', status: 'succeeded' }, { id: 's2', status: 'failed' });
    const again = (id, limit) => revision(step(id, 'findCars', { args: { limit } }));
    expect(allows(messages, again('s3', '{{s1.n}}'))).toBe(true);
    expect(allows(messages, again('s3', '{{s2.n}}'))).toBe(false);
    expect(allows(messages, again('s1', 1))).toBe(false);
  });
});

describe('a guided model', () => {
  const allows = allowsWith(dialectFor(''));
  const titled = (title, planned) => ({ ...planned, title });

  test.each([
    [{ city: 'Oslo' }, 'Find cars in oslo'],
    [{ colour: 'red' }, 'Find red cars'],
    [{ owner: 'Ada Byron' }, 'Find the cars of Ada Byron'],
    [{ from: '2030-01-01' }, 'Find cars from last month'],
    [{ limit: 3 }, 'Find three cars'],
  ])('may write %j only if it was said', (args, request) => {
    expect(allows(asked(request), plan(titled(request, find(args))))).toBe(true);
    expect(allows(asked('Find cars'), plan(titled('Find cars', find({}))))).toBe(true);
    expect(allows(asked('Find cars'), plan(titled('Find cars', find(args))))).toBe(false);
  });

  test('follows the steps that its instructions list for that very request', () => {
    const system = {
      role: 'system',
      content: 'For "Do today\'s round", plan:\n1. Find red cars\n2. Find blue cars',
    };
    const red = titled('Find red cars', find({ colour: 'red' }));
    const blue = titled('Find blue cars', step('s2', 'findCars', { args: { colour: 'blue' } }));
    const round = [system, ...asked('do today’s round.')];
    expect([plan(red, blue), plan(red), 'No.'].map((reply) => allows(round, reply))).toEqual([
      true,
      false,
      false,
    ]);
    expect(allows([system, ...asked('Find cars')], plan(red, blue))).toBe(false);
  });

  test('may use a name from an earlier result', () => {
    const earlier = afterPlan({ id: 's1', status: 'succeeded', result: { cars: [{ owner: 'Ada' }] } });
    earlier[2].content = earlier[2].content.replace(status, '');
    const messages = [...earlier, ...asked('What else is hers?')];
    expect(allows(messages, plan(titled('What else is hers', find({ owner: 'Ada' }))))).toBe(true);
    expect(allows(messages, plan(titled('What else is hers', find({ owner: 'Bob' }))))).toBe(false);
  });

  test('writes a step for each clause, and a clause that points back takes a reference', () => {
    const messages = asked('Find the red cars, and find the blue cars there');
    const first = titled('Find the red cars', find({ colour: 'red' }));
    const second = (args) => titled('Find the blue cars there', step('s2', 'findCars', { args }));
    expect(allows(messages, plan(first, second({ colour: 'blue', city: '{{s1.cars[0].name}}' })))).toBe(true);
    expect(allows(messages, plan(first, second({ colour: 'blue' })))).toBe(false);
    expect(allows(messages, plan(first))).toBe(false);
  });

  test('must look up an id that nobody gave, in a list that a tool declares', () => {
    const washEach = (forEach) =>
      plan(find({}), step('s2', 'wash', { forEach, args: { id: '{{item.id}}' } }));
    const wash = (title, id) => plan(titled(title, step('s1', 'wash', { args: { id } })));
    expect(allows(asked('Wash the cars'), washEach('{{s1.cars}}'))).toBe(true);
    expect(allows(asked('Wash the cars'), washEach('{{s1.vans}}'))).toBe(false);
    expect(allows(asked('Wash the cars'), wash('Wash the cars', 'cars'))).toBe(false);
    expect(allows(asked('Wash AB-12'), wash('Wash AB-12', 'AB-12'))).toBe(true);
  });

  test('may decline a question, but not an order that a tool is named for', () => {
    expect(allows(asked('Will it rain?'), 'I cannot tell.')).toBe(true);
    expect(allows(asked('Please wash the cars'), 'I cannot.')).toBe(false);
  });

  test.each([
    ['succeeded', false],
    ['denied', false],
    ['failed', true],
  ])('after a step that %s, may revise: %s', (outcome, allowed) => {
    const messages = afterPlan({ id: 's1', status: outcome });
    const washEach = step('s3', 'wash', { forEach: '{{s2.cars}}', args: { id: '{{item.id}}' } });
    expect(allows(messages, revision(step('s2', 'findCars', { args: {} }), washEach))).toBe(allowed);
    expect(allows(messages, 'Here is what happened.')).toBe(true);
  });

  test.each([
    ['Of 12 cars, **Saab** costs $1,200 and fell 4.5%.\n1. Fiat is up 30%', true],
    ['There are 13 cars.', false],
    ['The dearer one costs $1,200.', true],
    ['Fiat fell 30%.', false],
    ['{"cars": []}', false],
  ])('may answer %j: %s', (answer, allowed) => {
    const cars = [
      { name: 'Saab', price: '$1,200', changePercent: -4.5 },
      { name: 'Fiat', price: '$900', changePercent: 30 },
    ];
    expect(allows(afterPlan({ id: 's1', status: 'succeeded', result: { count: 12, cars } }), answer)).toBe(
      allowed,
    );
  });
});
