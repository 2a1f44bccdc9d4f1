import { describe, expect, test } from 'vitest';
import { call, pending, plan, planOf, results, start, statuses, tool } from '../../support.js';
import { runWith } from './support.js';

const tools = [tool('any', 'read')];

describe('askModel', () => {
  const names = (request) =>
    request.tools?.map((offered) => offered.function.name).filter((name) => !/_plan/.test(name));
  const idList = '{ type: "array", items: { type: "string" } }';

  test('sees the goal and its data, gets the read tools, and gives checked data', async () => {
    const refund = tool('refund', 'write');
    const tools = [
      tool('complaints', 'read', () => [{ id: 'A', says: 'broken' }]),
      tool('other', 'read', () => 'unrelated'),
      refund,
    ];
    const turns = [
      plan(
        'await other({});',
        `const ids = await askModel({ task: 'Which are damaged?', data: await complaints({}), schema: ${idList} });`,
        'for (const id of ids) await refund({ id });',
      ),
      '[1]',
      { expect: 'does not fit its schema', text: '```json\n["A"]\n```' },
      'Done.',
    ];
    const { session, model } = await start(turns, { tools });
    await session.send('A private question');

    model.assertDone();
    const seen = JSON.stringify(model.requests[1].messages);
    expect(seen).toMatch(/The goal.*broken.*Which are damaged/);
    expect(seen).not.toMatch(/unrelated|private question/);
    expect(names(model.requests[1])).toEqual(['complaints', 'other']);
    expect(refund.calls).toEqual([{ id: 'A' }]);
  });

  test('cannot use a write that it does not list', async () => {
    const write = tool('write', 'write');
    const turns = [
      plan('await askModel({ task: "Try" });'),
      call('write'),
      { expect: 'no tool', text: 'No.' },
      'Done.',
    ];
    const { model } = await runWith(turns, { tools: [write] });
    model.assertDone();
    expect(write.calls).toEqual([]);
  });

  test('has not succeeded while one of its writes has not, whatever it says', async () => {
    const later = tool('later', 'write');
    const tools = [tool('pay', 'write', undefined, { needsApproval: true }), later];
    const turns = [
      plan('await askModel({ task: "Pay", tools: ["pay"] });', 'await later({});'),
      call('pay'),
      'Paid!',
      'Done.',
    ];
    const { session } = await start(turns, { tools });
    const running = session.send('Go');
    const { id } = await pending(session);
    expect(planOf(session).steps[0]).toMatchObject({
      status: 'waiting',
      calls: [{ parts: [{ call: { tool: 'pay' } }] }],
    });
    await session.deny(id);
    await running;
    expect([statuses(session), later.calls]).toEqual([['denied', 'skipped'], []]);
  });

  test('runs for each item of a loop', async () => {
    const reply = ({ messages }) =>
      /Your step: Shout (\w+)/.exec(messages[1].content)?.[1].toUpperCase() ??
      (messages.length > 2 ? 'Done.' : plan('return ["a", "b"].map((word) => askModel("Shout " + word));'));
    expect((await runWith(reply, { tools })).script.result).toEqual(['A', 'B']);
  });

  test('fails alone when its output never fits', async () => {
    const turns = [
      plan('await askModel({ task: "Count", schema: { type: "integer" } });'),
      'one',
      'two',
      'Sorry.',
    ];
    const { run, script } = await runWith(turns, { tools, limits: { repairs: 1 } });
    expect([run.text, script.error.message]).toEqual(['Sorry.', 'The output is not JSON.']);
  });

  describe('with more data than one request holds', () => {
    const rows = Array.from({ length: 300 }, (_, n) => ({
      id: `R${n}`,
      says: n % 7 ? 'It was fine' : 'It broke',
    }));
    const broken = rows.filter(({ says }) => says === 'It broke').map(({ id }) => id);
    const options = { tools: [tool('list', 'read', () => rows)], historyTokens: 2000 };
    /** A scripted model that answers from the data in its own request. */
    const reading =
      (source, answer) =>
      ({ messages }) => {
        const data = /^(Data|The data).*?: ([[{"].*)$/m.exec(messages[1].content);
        if (data) return JSON.stringify(answer(JSON.parse(data[2]), data[1] !== 'Data'));
        return messages.length > 2 ? 'Done.' : plan(source);
      };
    const brokenIn = (part) => part.filter(({ says }) => says === 'It broke').map(({ id }) => id);

    test.each([
      ['a list', 'await list({})', brokenIn],
      [
        'an object with one long list',
        '{ about: "Reviews", rows: await list({}) }',
        (part) => (part.about ? brokenIn(part.rows) : []),
      ],
      [
        'a text',
        '(await list({})).map((row) => row.id + " " + row.says + ", they say").join("\\n")',
        (text) => text.match(/R\d+(?= It broke)/g) ?? [],
      ],
    ])('works through all of %s, and joins the lists', async (_, data, answer) => {
      const source = `return await askModel({ task: "Which broke?", data: ${data}, schema: ${idList} });`;
      const { script, model } = await runWith(reading(source, answer), options);
      expect(script.result).toEqual(broken);
      expect(model.requests.length).toBeGreaterThan(3);
    });

    test('has any other answers combined', async () => {
      const source =
        'return await askModel({ task: "How many broke?", data: await list({}), schema: { type: "integer" } });';
      const answer = (data, combines) => (combines ? data.reduce((a, b) => a + b) : brokenIn(data).length);
      expect((await runWith(reading(source, answer), options)).script.result).toBe(broken.length);
    });

    test('fails if one item is too large', async () => {
      const source = 'await askModel({ task: "Read", data: [await list({})] });';
      expect((await runWith(reading(source), options)).script.error.code).toBe('data_too_large');
    });
  });
});

describe('askUser', () => {
  const source = plan(
    'const colour = await askUser("Which colour?", ["Red", "Blue"]);',
    'await paint({ colour });',
  );

  test('gives the answer to the script, with no model call', async () => {
    const paint = tool('paint', 'write');
    const { cards, run } = await runWith([source, 'Done.'], { tools: [paint] }, () => 'Blue');
    expect(cards).toMatchObject([{ kind: 'question', question: 'Which colour?', choices: ['Red', 'Blue'] }]);
    expect([paint.calls, run.usage.modelCalls]).toEqual([[{ colour: 'Blue' }], 2]);
  });

  test('is not there with questions: false', async () => {
    const { model, cards } = await runWith([source, { expect: 'askUser', text: 'Sorry.' }], {
      tools: [tool('paint', 'write')],
      questions: false,
    });
    model.assertDone();
    expect(cards).toEqual([]);
  });
});

test('earlier gives the whole result of a script in an earlier message', async () => {
  const handleIn = (request) => results(request)[0].handle;
  const turns = [
    plan('return Array.from({ length: 5000 }, (_, n) => n);'),
    'Listed.',
    (request) => plan(`return (await earlier('${handleIn(request)}')).length;`),
    'Counted.',
    plan('return await earlier("nope");'),
    'Sorry.',
  ];
  const { session } = await start(turns, { tools, historyTokens: 8000 });
  await session.send('List');
  await session.send('Count');
  expect(planOf(session).scripts[0].result).toBe(5000);
  await session.send('Again');
  expect(planOf(session).scripts[0].error.code).toBe('no_such_data');
});

describe('readTable', () => {
  const read = async (text, asked = '"prices.csv"') => {
    const attachments = [{ kind: 'text', name: 'prices.csv', text }];
    return (await runWith([plan(`return await readTable(${asked});`), 'Done.'], { tools, attachments }))
      .script;
  };
  const rows = [
    { sku: '007', name: 'Lamp, tall', price: 1200.5 },
    { sku: '120', name: 'Vase', price: null },
  ];

  test.each([
    ['commas', 'sku,name,price\n007,"Lamp, tall",1200.50\n120,Vase,\n'],
    ['tabs', 'sku\tname\tprice\n007\tLamp, tall\t1,200.50\n120\tVase\t'],
    ['semicolons and decimal commas', 'sku;name;price\r\n007;Lamp, tall;1.200,50\r\n120;Vase;\r\n'],
    [
      'a byte order mark and a named separator',
      '\ufeffsep=;\r\nsku;name;price\r\n007;Lamp, tall;1200,5\r\n120;Vase;\r\n',
    ],
    [
      'a title, blank rows and a spare column',
      'Price list,,,\n,,,\nsku, name ,price,\n007,"Lamp, tall",1200.5,\n120,Vase,,\n,,,\n',
    ],
    ['a currency and a missing value', 'sku,name,price\n007,"Lamp, tall","$1,200.50"\n120,Vase,#N/A'],
    ['spaces in thousands', 'sku;name;price\n007;Lamp, tall;1\u202f200,50\u00a0€\n120;Vase;-'],
    ['an exponent', 'sku,name,price\n007,"Lamp, tall",1.2005E+03\n120,Vase,'],
    ['a total row', 'sku,name,price\n007,"Lamp, tall",1200.5\n120,Vase,\nTotal,,1200.5'],
    ['JSON', JSON.stringify(rows)],
  ])('reads a file with %s', async (_, text) => {
    expect((await read(text)).result).toEqual(rows);
  });

  test.each([
    ['each way to show a minus', 'a,(80)\nb,80-\nc,−80\nd,-$80\ne,($80)', [-80, -80, -80, -80, -80]],
    ['two currencies as text', 'a,$5\nb,€7', ['$5', '€7']],
    ['phone numbers as text', 'a,555 123 456\nb,555 123 789', ['555 123 456', '555 123 789']],
    ['a customer named Total as a row', 'a,5\nb,7\nTotal,30', [5, 7, 30]],
    ['an unnamed row that happens to be the sum as a row', 'a,5\nb,7\nc,12', [5, 7, 12]],
  ])('reads %s', async (_, lines, values) => {
    expect((await read(`name,value\n${lines}`)).result.map(({ value }) => value)).toEqual(values);
  });

  test('gives every row of a file that the model saw cut short', async () => {
    const text = `n\n${Array.from({ length: 9000 }, (_, n) => n).join('\n')}`;
    expect((await read(text, '"Prices"')).result).toHaveLength(9000);
  });

  test.each([
    ['a,b\n1,2\n3,4,5\n6,7', '"prices.csv"', /2 headings, but 3 cells/],
    ['a,a\n1,2', '"prices.csv"', /two columns have the heading "a"/],
    ['a,b\n1,"2\n3,4', '"prices.csv"', /quoted field unterminated/],
    ['a,b\n1,2', '"stock.csv"', /files: prices.csv/],
  ])('names what is wrong with %j as %s', async (text, asked, cause) => {
    expect((await read(text, asked)).error.message).toMatch(cause);
  });
});
