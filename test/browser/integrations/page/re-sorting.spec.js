import { expect, refOf, rowOf, test } from './fixtures.js';

test('a list that re-sorts while the card waits gets the approved row pressed', async ({
  agent,
  chat,
  page,
}) => {
  await agent.open('<main></main>');
  await page.evaluate(async () => {
    const { sortedList } = await import('/pages/sorted-list.js');
    window.records = ['Ada', 'Bo', 'Cy', 'Cy'].map((name, id) => ({ id, name, total: 5 }));
    window.draw = sortedList(document.querySelector('main'), 'table', false, ({ name }) => note(name));
    draw(records);
  });
  const [ada, , cy] = (await agent.read()).tables[0].rows;
  const { told } = await agent.call('press', { ref: ada.controls.Delete });
  await expect(chat.card).toContainText('Press “Delete” in “Ada · 5”');
  await page.evaluate(() => draw(records.toReversed()));
  await agent.approve();
  await told();
  const twin = await agent.call('press', { ref: cy.controls.Delete });
  expect((await twin.told()).error).toContain('look exactly like');
  expect(await agent.did()).toEqual(['Ada']);
});

test('whatever the markup and the change, a press hits its own record or nothing', async ({
  agent,
  page,
}) => {
  await agent.open('<main></main>');
  const outcomes = await page.evaluate(async () => {
    const { markupNames, sortedList } = await import('/pages/sorted-list.js');
    const [read, , press] = (await import('/agent-chat/page.js')).pageTools();
    let seed = 18;
    const below = (limit) => {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    };
    const shuffled = (items) =>
      items
        .map((item) => [below(1000), item])
        .sort(([a], [b]) => a - b)
        .map(([, item]) => item);
    const outcomes = [];
    for (const markup of markupNames)
      for (const isKeyed of [true, false]) {
        let hit;
        const draw = sortedList(document.querySelector('main'), markup, isKeyed, (record) => {
          hit = record;
        });
        // The first two look the same.
        const records = ['Ada', 'Ada', 'Ada', 'Bo', 'Cy', 'Di'].map((name, id) => ({
          id,
          name,
          total: id < 2 ? 5 : id * 7,
        }));
        const first = shuffled(records);
        draw(first);
        const { outline, tables } = await read.execute({}, {});
        const refs =
          tables[0]?.rows.map(({ controls }) => controls.Delete) ??
          outline.filter((line) => line.includes('button "Delete"'));
        for (let round = 0; round < 30; round++) {
          const at = below(first.length);
          const next = shuffled(records).slice(below(2) ? 0 : below(6));
          const args = { ref: refs[at] };
          hit = undefined;
          draw(first);
          try {
            press.describe(args, { before: [] });
            draw(next);
            // An aborted signal skips only the wait that follows the press.
            await press.execute(args, { signal: AbortSignal.abort(), answers: [], idempotencyKey: 'key' });
          } catch (error) {
            if (error.name !== 'ToolError') throw error;
          }
          outcomes.push({
            markup,
            meant: first[at].id,
            hit: hit?.id,
            isIntact: next.length === records.length,
          });
        }
      }
    return outcomes;
  });
  expect(outcomes.filter(({ meant, hit }) => hit !== undefined && (hit !== meant || meant < 2))).toEqual([]);
  // A flat list binds a control to the text on both its sides, so a re-sort fails there.
  const due = outcomes.filter(({ markup, meant, isIntact }) => markup !== 'flat' && meant >= 2 && isIntact);
  expect(due.length).toBeGreaterThan(50);
  expect(due.filter(({ hit }) => hit === undefined)).toEqual([]);
});

test('a menu that is drawn apart from its row is bound to that row', async ({ agent, chat, page }) => {
  await agent.open(`<table>
      <tr><td>Ada</td><td><button aria-haspopup="menu" aria-expanded="true">More</button></td></tr>
      <tr><td>Bo</td><td><button aria-haspopup="menu" aria-expanded="false">More</button></td></tr>
    </table>
    <div role="menu" style="position: absolute; top: 0; right: 0"><p role="menuitem" onclick="note('delete')">Delete</p></div>`);
  const { told } = await agent.call('press', { ref: refOf(await agent.read(), 'Delete') });
  await expect(chat.card).toContainText('Press “Delete” in “Ada”');
  await page.evaluate(() => {
    const [first, second] = document.querySelectorAll('td:first-child');
    [first.textContent, second.textContent] = ['Bo', 'Ada'];
  });
  await agent.approve();
  expect(await told()).toMatchObject({ status: 'failed' });
  expect(await agent.did()).toEqual([]);
});

test('a row that only looks clickable, and a row’s radio button, can be pressed', async ({ agent }) => {
  const row = (name) =>
    `<tr style="cursor: pointer" onclick="note(event.target.localName + ' ${name}')"><td><input type="radio" name="who"></td><td>${name}</td></tr>`;
  await agent.open(`<table>${row('Ada')}${row('Bo')}</table>`);
  const { controls } = rowOf(await agent.read(), 'Bo');
  expect(await agent.do('press', { ref: controls.row })).toMatchObject({ done: 'Pressed the row “Bo”' });
  expect(rowOf((await agent.do('press', { ref: controls.select })).page, 'Bo').selected).toBe(true);
  expect(await agent.did()).toEqual(['tr Bo', 'input Bo']);
});
