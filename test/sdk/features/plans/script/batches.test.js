import { describe, expect, test } from 'vitest';
import { failing, runScript, startScript } from './run-script.js';

/** Runs it resumed in memory and again with a reload before each batch, which must agree. */
async function run(source, options) {
  const resumed = await runScript(source, options);
  const reloaded = await runScript(source, { ...options, reloads: true });
  expect({ ...reloaded, asked: 0 }).toEqual({ ...resumed, asked: 0 });
  return resumed;
}

describe('batches', () => {
  test.each([
    ['const a = await get(1), b = await list(2); return a + b', ['get(1) list(2)'], 3],
    ['return get(await get(1) + 1)', ['get(1)', 'get(2)'], 2],
    ['return Promise.all([1, 2].map(get))', ['get(1) get(2)'], [1, 2]],
    ['get(1); write(2); write(3); get(4); return 0', ['get(1)', 'write(2) write(3)', 'get(4)'], 0],
    ['write(1); open(2); write(3); return 0', ['write(1) open(2)', 'write(3)'], 0],
    ['write(1); askUser("a"); askUser("b"); return 0', ['write(1)', 'askUser("a")', 'askUser("b")'], 0],
    [
      'const { a: [x] } = write({ a: [1] }); return [x, write({ b: 2 })?.b]',
      ['write({"a":[1]}) write({"b":2})'],
      [1, 2],
    ],
    ['for (const n of [1, 2]) console.log("did", await write(n))', ['write(1) write(2)'], ['did 1', 'did 2']],
    ['if (write(1)) write(2); return 0', ['write(1)', 'write(2)'], 0],
    [
      'const all = [get(2), get(1)]; return all.sort().join("") + all.includes(2)',
      ['get(2) get(1)'],
      '12true',
    ],
    ['const a = get({ n: 1 }); const n = a.n; a.n = 2; return [n, a.n]', ['get({"n":1})'], [1, 2]],
    [
      'for (const n of [1, 2]) { get(n); write(n) } return 0',
      ['get(1)', 'write(1) readsInLoop', 'get(2)', 'write(2)'],
      0,
    ],
    ['for (const n of [1, 2]) write(n); return [3].map(get)', ['write(1) write(2)', 'get(3)'], [3]],
  ])('%s', async (source, batches, value) => {
    expect(await run(source)).toMatchObject({ kind: 'done', batches, value });
  });

  test('an error stops the writes that were collected, but comes after the reads', async () => {
    expect(await run('write(1);\nnull.x')).toMatchObject({
      batches: [],
      problem: { code: 'script_error', line: 2 },
    });
    expect(await run('get(1);\nnull.x')).toMatchObject({ batches: ['get(1)'], problem: { line: 2 } });
    const source = 'try { get(1) } catch { return "other way" } null.x';
    expect((await run(source, { tools: { get: failing(1) } })).value).toBe('other way');
  });

  test('a failure is thrown at its own call, and the writes after it keep their paths', async () => {
    const source = `const failed = [];
      for (const n of [1, 2, 3]) try { await write(n) } catch (e) { failed.push([e.message, e.code]) }
      return failed`;
    const { value, batches, calls } = await run(source, { tools: { write: failing(2) } });
    expect(value).toEqual([['No 2', 'tool_error']]);
    expect(batches).toEqual(['write(1) write(2) write(3)', 'write(3)']);
    expect(calls[3].path).toBe(calls[2].path);
  });

  test('a failure that nothing catches names its call', async () => {
    expect(await run('\nawait get(1)', { tools: { get: failing(1) } })).toMatchObject({
      call: { args: [1] },
      problem: { code: 'tool_error', message: 'No 1', line: 2 },
    });
  });

  test.each([
    'Promise.allSettled([get(1), get(2)])',
    'Promise.allSettled([1, 2].map(async (n) => get(n)))',
    '(() => { const all = [1, 2].map(get); return Promise.allSettled(all) })()',
  ])('%s keeps each failure', async (source) => {
    expect((await run(source, { tools: { get: failing(1) } })).value).toEqual([
      { status: 'rejected', reason: { message: 'No 1' } },
      { status: 'fulfilled', value: 2 },
    ]);
  });

  test('a field that turns out to be unreadable throws where it was written', async () => {
    const source = 'let x; try { x = (await get(null)).a } catch (e) { x = e.name } return x';
    expect((await run(source)).value).toBe('TypeError');
  });

  test('calls that are still unanswered are given again', async () => {
    const { execution, make } = startScript('return [write(1), write(2)]');
    const { calls } = await execution.next();
    make(calls[0]);
    expect((await execution.next()).calls).toEqual([calls[1]]);
    make(calls[1]);
    expect(await execution.next()).toEqual({ kind: 'done', value: [1, 2] });
  });

  test('collecting stops just past the limit', async () => {
    const { calls } = await startScript('while (true) await write(1)', { maxCalls: 5 }).execution.next();
    expect(calls).toHaveLength(6);
  });

  test('each use of an answer is a copy', async () => {
    const rows = [{ n: 1 }];
    const source =
      '(await list())[0].n = 2; (await readTable("t"))[0].n = 3; return [list(), readTable("t")]';
    const { value } = await run(source, { tools: { list: () => rows, readTable: () => rows } });
    expect(value).toEqual([[{ n: 1 }], [{ n: 1 }]]);
  });

  test("the host's exceptions pass the script's catch", async () => {
    const error = new TypeError('diverged');
    const raise = () => {
      throw error;
    };
    await expect(runScript('try { get(1) } catch {}', { answer: raise })).rejects.toBe(error);
    await expect(runScript('try { earlier("r1") } catch {}', { load: raise })).rejects.toBe(error);
  });

  test.each([
    'let n = 0; while (n < 1000) n = await get(n + 1); return n',
    'let n = 0; for (const _ of Array(1000).keys()) n = await get(n + 1); return n',
    'return Array(1000).fill(0).reduce((n) => get(n + 1), 0)',
    'const next = async (n) => (n < 1000 ? next(await get(n + 1)) : n); return next(0)',
  ])('1,000 calls, each fed by the last, are asked about twice each: %s', async (source) => {
    const { value, calls, asked } = await runScript(source);
    expect([value, asked]).toEqual([1000, 2000]);
    expect(new Set(calls.map(({ path }) => path)).size).toBe(1000);
    expect(Math.max(...calls.map(({ path }) => path.length))).toBeLessThan(100);
  });
});

describe('reading ahead', () => {
  const all = ['get(1) get(2)? get(3)?'];
  const single = ['get(1)', 'get(2)', 'get(3)'];

  test.each([
    ['return [1, 2, 3].map((n) => get(n) * 2)', all, [2, 4, 6]],
    ['return [1, 2, 3].filter((n) => get(n) > 1)', all, [2, 3]],
    ['let sum = 0; for (const n of [1, 2, 3]) sum += await get(n); return sum', all, 6],
    ['let i = 0; for (const n of [1, 2, 3]) { i++; i += await get(n) } return i', all, 9],
    ['return [1, 2].map((n) => list(get(n) + 2) + 0)', ['get(1) get(2)?', 'list(3) list(4)?'], [3, 4]],
    ['return [[1, 2], [3]].map((row) => row.map((n) => -get(n)))', all, [[-1, -2], [-3]]],
    ['[1, 2, 3].forEach((n) => write(get(n)))', [...all, 'write(1) write(2) write(3)'], undefined],
    ['return [1, 2].map((n) => askModel(n) + 0)', ['askModel(1)', 'askModel(2)'], [1, 2]],
    ['return [1, 1, 2].map((n) => get(n) + 0)', ['get(1) get(2)?', 'get(1)'], [1, 1, 2]],
    ['for (const n of [1, 2, 3]) if (get(n) > 2) break', single, undefined],
    ['for (const n of [1, 2, 3]) if (get(n) > 5) write(n)', single, undefined],
    ['const act = (n) => write(n); for (const n of [1, 2, 3]) if (get(n) > 5) act(n)', single, undefined],
    ['const run = (f) => { for (const n of [1, 2, 3]) if (get(n) > 5) f(n) }; run(write)', single, undefined],
  ])('%s', async (source, batches, value) => {
    expect(await run(source)).toMatchObject({ kind: 'done', batches, value });
  });

  test('no read passes a write of its own item', async () => {
    const { batches } = await run('[1, 2].map((n) => { if (get(n) > 1) write(n); list(n) })');
    expect(batches).toEqual(['get(1) get(2)?', 'list(1)', 'write(2) readsInLoop', 'list(2)']);
    const later = await run('[1, 2].map((n) => { if (n > 1) write(n); return get(n) + 0 })');
    expect(later.batches).toEqual(['get(1)', 'write(2) readsInLoop', 'get(2)']);
  });

  test('leaves no trace', async () => {
    const source = (read) => `
      const items = [9], object = { a: 1, b: 2 }, map = new Map(), set = new Set(), date = new Date(0), regex = /a/g;
      let count = 0;
      [1, 2, 3].map((n) => {
        items.push(n); items.reverse(); items[0] += n; object[n] = Math.random(); delete object.a; object.a = count++;
        map.set(n % 2, n); set.add(n); date.setDate(date.getDate() + 1); regex.test('aaaa');
        console.log(n, items, object, map, set, date, regex.lastIndex);
        return ${read} + 1;
      })`;
    const ahead = await run(source('get(n)'));
    expect(ahead.batches).toEqual(all);
    expect(ahead.value).toEqual((await run(source('n'))).value);
  });

  test('an error or an endless loop in a later item only ends that item', async () => {
    const source = `return [1, 2, 3, 4].map((n) => {
      if (n === 2) null.x;
      while (n === 4);
      if (get(n) === 1) throw new Error('first');
    })`;
    expect(await runScript(source)).toMatchObject({
      batches: ['get(1) get(3)?'],
      problem: { message: 'first' },
    });
  });

  test('the window doubles while it pays', async () => {
    const { batches, calls, asked } = await runScript('Array.from({ length: 1000 }, (_, n) => get(n) + 1)');
    expect(batches.map((batch) => batch.split(' ').length)).toEqual([33, 65, 129, 257, 513, 3]);
    expect([calls.length, asked]).toEqual([1000, 2000]);
  });

  test('gives up on a loop whose reads ahead go unused', async () => {
    const source = `const state = { last: 0 };
      for (const n of Array(200).keys()) state.last = (await get([n, state.last]))[0] + 1`;
    expect((await runScript(source)).calls).toHaveLength(200 + 32);
  });

  test('gives up on a loop whose reads ahead are left unanswered', async () => {
    const { execution, make } = startScript('[1, 2, 3].map((n) => get(n) + 1)');
    make((await execution.next()).calls[0]);
    expect((await execution.next()).calls).toMatchObject([{ args: [2] }]);
  });
});
