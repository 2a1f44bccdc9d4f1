import { defineSubAgent } from 'agent-chat';
import { describe, expect, test } from 'vitest';
import { call, callsOf, lastResult, pending, plan, start, tool } from '../../support.js';
import { namesIn, offered, officeTools, search, sizeOf } from './support.js';

const imported = () => officeTools({ origin: 'https://office.example' });

async function firstRequest(text, options) {
  const { session, model } = await start(['Done.'], options);
  await session.send(text);
  return model.requests[0];
}

describe('what is offered', () => {
  test('40 tools are all listed with no search, and 41 are not', async () => {
    const tools = officeTools().slice(0, 41);
    const few = await firstRequest('Hi', { tools: tools.slice(0, 40), planning: 'never' });
    expect(namesIn(few).filter((name) => name !== 'ask_user')).toEqual(
      tools.slice(0, 40).map(({ name }) => name),
    );
    expect(JSON.stringify(few)).not.toContain('find_tools');
    const many = await firstRequest('Hi', { tools });
    expect(namesIn(many)).toContain('find_tools');
    expect(many.tools.length).toBeLessThan(30);
  });

  test.each([
    ['Please archive my old bookings', 'archiveBooking'],
    ['Remove the coupon SPRING', 'deleteCoupon'],
    ['Show me the payslips', 'listPayslip'],
    ['Run restoreQuote on Q-1', 'restoreQuote'],
  ])('“%s” brings %s', async (text, name) => {
    expect(namesIn(await firstRequest(text, { tools: imported() }))).toContain(name);
  });

  test('the page says what “this” is', async () => {
    const request = await firstRequest('Duplicate this', {
      tools: imported(),
      context: { view: 'survey', id: 7 },
    });
    expect(namesIn(request)).toContain('duplicateSurvey');
  });

  test('an earlier request says what “it” is, and a used tool stays', async () => {
    const script = [call('getVehicle', { vehicleId: 'V' }), 'A van.', 'Done.', 'Done.'];
    const { session, model } = await start(script, { tools: imported() });
    for (const text of ['Show vehicle V', 'Now export it', 'Approve the expense E']) await session.send(text);
    expect(namesIn(model.requests[2])).toContain('exportVehicle');
    expect(namesIn(model.requests[3])).toEqual(expect.arrayContaining(['approveExpense', 'getVehicle']));
  });

  test('a few tools of the page’s own, and a small source’s, are never crowded out', async () => {
    const own = ['highlight', 'read_page', 'fill_form', 'press', 'open_page'].map((name) =>
      tool(name, 'read'),
    );
    const manual = tool('lookUpManual', 'read', undefined, { origin: 'https://manual.example' });
    const request = await firstRequest('Delete the order', { tools: [...imported(), manual, ...own] });
    expect(namesIn(request)).toEqual(
      expect.arrayContaining(['deleteOrder', 'lookUpManual', ...own.map(({ name }) => name)]),
    );
    const amongOwn = await firstRequest('Delete the order', { tools: [...officeTools(), ...own] });
    expect(namesIn(amongOwn)).toEqual(expect.arrayContaining(own.slice(1).map(({ name }) => name)));
  });

  test('tools that the page brings in the middle of a run are offered', async () => {
    const open = tool('openEditor', 'read', () => void agent.registerTool(tool('cropImage', 'write')));
    const { agent, session, model } = await start([call('openEditor'), 'Done.'], {
      tools: [...officeTools(), open],
    });
    await session.send('Open the editor');
    expect(model.requests.map((request) => namesIn(request).includes('cropImage'))).toEqual([false, true]);
  });

  test('a tool comes with the one that must follow it', async () => {
    const hold = tool('holdSeat', 'write', undefined, { followedBy: ['restoreQuote'] });
    expect(namesIn(await firstRequest('Hold a seat', { tools: [...officeTools(), hold] }))).toContain(
      'restoreQuote',
    );
  });

  test('a request that shares no word with the tools is told every kind, and can search', async () => {
    const tools = [
      ...imported(),
      tool('translate_text', 'read', undefined, { origin: 'https://office.example' }),
    ];
    const { session, model } = await start([search('delete invoice'), '好的。'], { tools });
    await session.send('把那张发票删掉');
    const { description } = offered(model.requests[0], 'find_tools');
    for (const kind of ['invoice', 'quote', 'payslip', 'translate']) expect(description).toContain(kind);
    expect(lastResult(model).matches[0]).toBe('deleteInvoice');
    expect(namesIn(model.requests[1])).toContain('deleteInvoice');
  });

  test.each([
    ['把那张发票删掉', '删除一张发票。'],
    ['Borra las facturas', 'Borrar una factura.'],
    ['Удалить счёт', 'Удалить один счёт.'],
  ])('“%s” brings a tool that is described in its language', async (text, description) => {
    const tools = [...officeTools(), tool('op_77', 'write', undefined, { description })];
    expect(namesIn(await firstRequest(text, { tools }))).toContain('op_77');
  });

  test('the list stays the same through a run, and for a request that needs nothing new', async () => {
    const script = [
      call('getOrder', { orderId: '1' }),
      call('listQuote', { quoteId: '2' }),
      'Shall I?',
      'Done.',
    ];
    const { session, model } = await start(script, { tools: imported() });
    await session.send('Show order 1');
    await session.send('Yes please');
    for (const [at, { tools, messages }] of model.requests.slice(1).entries()) {
      expect(tools).toEqual(model.requests[0].tools);
      expect(messages.slice(0, model.requests[at].messages.length)).toEqual(model.requests[at].messages);
    }
  });
});

describe('searching', () => {
  test('is no tool call, shows the visitor nothing, and works where every job needs a plan', async () => {
    const script = [
      search('export timesheet'),
      plan("await exportTimesheet({ timesheetId: 'T' });"),
      'Done.',
    ];
    const { session } = await start(script, { tools: imported(), planning: 'always' });
    expect(await session.send('Hours, please')).toMatchObject({ text: 'Done.', usage: { toolCalls: 1 } });
    expect(callsOf(session)).toEqual([]);
  });

  test('what several searches found is offered together, and after a reload', async () => {
    const tools = imported();
    tools.find(({ name }) => name === 'approveRefund').needsApproval = true;
    const script = [
      search('approve refund'),
      search('archive ticket'),
      search('create meeting'),
      call('approveRefund', { refundId: 'R' }),
      'Done.',
    ];
    const first = await start(script, { tools });
    first.session.send('你好').catch(() => {});
    const { id } = await pending(first.session);
    const { session, model } = await first.reopen();
    await session.approve(id);
    await session.resume();
    expect(model.requests[4].tools).toEqual(model.requests[3].tools);
    expect(namesIn(model.requests[4])).toEqual(
      expect.arrayContaining(['approveRefund', 'archiveTicket', 'createMeeting']),
    );
  });

  test.each([
    [{ query: 'zebra' }, { matches: [], note: expect.stringContaining('other words') }],
    [{ query: '' }, { matches: [], note: expect.any(String) }],
    [
      { query: `constructor __proto__ ${Array.from({ length: 20_000 }, (_, at) => at).join(' ')}` },
      { matches: [], note: expect.any(String) },
    ],
    [{}, { status: 'failed', error: expect.stringContaining('query') }],
  ])('a search that finds nothing says so (%#)', async (args, result) => {
    const { session, model } = await start([call('find_tools', args), 'No.'], { tools: imported() });
    await session.send('Hi');
    expect(lastResult(model)).toEqual(result);
  });

  test('a page’s own find_tools leaves the search another name', async () => {
    const own = tool('find_tools', 'read', () => ['hammer']);
    const script = [search('nails'), call('find_tools_2', { query: 'delete folder' }), 'Done.'];
    const { session, model } = await start(script, { tools: [...imported(), own] });
    await session.send('Hi');
    expect(own.calls).toEqual([{ query: 'nails' }]);
    expect(model.requests[0].messages[0].content).toContain('call find_tools_2');
    expect(namesIn(model.requests[2])).toContain('deleteFolder');
  });

  test('a sub-agent finds only its own tools', async () => {
    const tools = imported();
    const granted = tools.map(({ name }) => name).filter((name) => !name.endsWith('Payslip'));
    const clerk = defineSubAgent({
      name: 'clerk',
      description: 'A clerk.',
      instructions: 'Help.',
      tools: granted,
    });
    const script = [call('clerk', { task: 'Export the survey' }), search('delete payslip'), 'None.', 'Done.'];
    const { session, model } = await start(script, { tools: [...tools, clerk] });
    await session.send('Ask the clerk');
    expect(namesIn(model.requests[1])).toContain('exportSurvey');
    expect(lastResult({ requests: model.requests.slice(0, 3) }).matches.length).toBeGreaterThan(0);
    expect(JSON.stringify([model.requests[1], model.requests[2]]).replace('delete payslip', '')).not.toMatch(
      /payslip/i,
    );
  });

  test('askModel finds only reads', async () => {
    const script = [
      plan("return askModel({ task: 'Read the contract' });"),
      search('delete order'),
      'None.',
      'Done.',
    ];
    const { session, model } = await start(script, { tools: imported() });
    await session.send('Hi');
    expect(namesIn(model.requests[1])).toContain('getContract');
    expect(lastResult({ requests: model.requests.slice(0, 3) }).matches.sort()).toEqual([
      'getOrder',
      'listOrder',
    ]);
  });
});

describe('a tool that is not offered', () => {
  test.each([
    ['directly', call('restoreFolder', { folderId: 'F' })],
    ['in a script', plan("await restoreFolder({ folderId: 'F' });")],
  ])('can be called %s', async (_, turn) => {
    const tools = imported();
    const { session, model } = await start([turn, 'Done.'], { tools });
    await session.send('你好');
    expect(namesIn(model.requests[0])).not.toContain('restoreFolder');
    expect(tools.find(({ name }) => name === 'restoreFolder').calls).toEqual([{ folderId: 'F' }]);
  });

  test.each([
    ['wrong arguments', call('restoreFolder', { id: 'F' })],
    ['wrong arguments in a script', plan("await restoreFolder({ id: 'F' });")],
    ['a wrong name', call('folders_restore')],
    ['a wrong name in a script', plan('await restoreFolders({});')],
    ['a wrong name for askModel', plan("await askModel({ task: 'Go', tools: ['folder_restore'] });")],
  ])('is offered after %s, and the error lists no tools', async (_, turn) => {
    const { session, model } = await start([turn, 'Done.'], { tools: imported() });
    await session.send('你好');
    expect(offered(model.requests[1], 'restoreFolder').parameters.required).toEqual(['folderId']);
    expect(lastResult(model).error.length).toBeLessThan(400);
  });
});

describe('cost', () => {
  const text = (words) => 'Some words about it. '.repeat(words / 4);
  const record = (fields, depth) => ({
    type: 'object',
    properties: Object.fromEntries(
      Array.from({ length: fields }, (_, at) => [
        `field${depth}_${fields}_${at}`,
        depth && at < 3 ? record(fields + at, depth - 1) : { type: 'string', description: text(12) },
      ]),
    ),
  });
  const uneven = () =>
    imported().map((tool, at) =>
      at % 7 === 3
        ? { ...tool, description: tool.description + text(at), outputSchema: record(5 + (at % 40), 2) }
        : tool,
    );

  test.each([
    ['alike', 'auto', officeTools],
    ['alike', 'never', officeTools],
    ['uneven', 'auto', uneven],
  ])(
    '300 %s tools cost at most twice what 15 do, through a long conversation (planning %s)',
    async (_, planning, make) => {
      const sizesWith = async (tools, searches) => {
        const wanted = Array.from({ length: 40 }, (_, at) => tools[(at * 37 + 1) % tools.length]);
        const script = wanted.flatMap(({ name, description, inputSchema }) => [
          ...(searches ? [search(description.slice(0, 24))] : []),
          call(name, { [inputSchema.required[0]]: 'A-1' }),
          'That is done. Is there anything else?',
        ]);
        const { session, model } = await start(script, { tools, planning });
        const sizes = [];
        for (const { description } of wanted) {
          const from = model.requests.length;
          await session.send(description.split('.')[0]);
          sizes.push(Math.max(...model.requests.slice(from).map(sizeOf)));
        }
        model.assertDone();
        return sizes;
      };
      const few = await sizesWith(make().slice(0, 15), false);
      const many = await sizesWith(make(), true);
      expect(Math.max(...many.map((size, at) => size / few[at]))).toBeLessThanOrEqual(2);
    },
  );

  test('a huge tool is shortened but keeps every argument, and its name gives the rest', async () => {
    const inputSchema = record(30, 1);
    const description = `Import a ledger. ${text(300)}The very end.`;
    const huge = tool('importLedger', 'write', undefined, {
      origin: 'https://office.example',
      description,
      inputSchema,
      outputSchema: record(60, 3),
    });
    const { session, model } = await start([search('importLedger'), 'Done.'], {
      tools: [...imported(), huge],
    });
    await session.send('Import the ledger');
    const short = offered(model.requests[0], 'importLedger');
    expect(JSON.stringify(short).length).toBeLessThan(2100);
    expect(Object.keys(short.parameters.properties)).toEqual(Object.keys(inputSchema.properties));
    expect(lastResult(model)).toMatchObject({
      description,
      arguments: expect.stringContaining('field0_30_0'),
    });
  });

  test('the stored conversation does not grow with the tools', async () => {
    const storedWith = async (tools) => {
      const { session } = await start(['Done.'], { tools });
      await session.send('Delete the order');
      return JSON.stringify(await session.export()).length;
    };
    expect(await storedWith(officeTools())).toBeLessThan(
      1.2 * (await storedWith(officeTools().slice(0, 60))),
    );
    expect(await storedWith(imported())).toBeLessThan(await storedWith(imported().slice(0, 40)));
  });
});
