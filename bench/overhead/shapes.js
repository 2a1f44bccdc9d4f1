// Plans whose critical path is known. `turns` is how many tools it runs one after another.
export const toolMs = 100;
export const concurrency = 6;
export const listLength = 20;

export const shapes = {
  'Chain of 5 reads': {
    script: `let from = null;
      for (const number of [1, 2, 3, 4, 5]) from = (await read({ number, from })).id;
      return from;`,
    calls: 5,
    turns: 5,
  },
  'Fan-out of 6 reads': {
    script: 'return await Promise.all([1, 2, 3, 4, 5, 6].map((number) => read({ number })));',
    calls: 6,
    turns: 1,
  },
  'Diamond: 1, 4, 1': {
    script: `const first = await read({ number: 1 });
      const middle = await Promise.all([2, 3, 4, 5].map((number) => read({ number, from: first.id })));
      return await read({ number: 6, from: middle.map(({ id }) => id) });`,
    calls: 6,
    turns: 3,
  },
  '5 writes': {
    script: 'for (const number of [1, 2, 3, 4, 5]) await write({ number });',
    calls: 5,
    turns: 5,
  },
  [`A list, then ${listLength} reads, ${concurrency} at once`]: {
    script: `const records = [];
      for (const from of await list({ number: 1 })) records.push(await read({ number: 2, from }));
      return records;`,
    calls: 1 + listLength,
    turns: 1 + Math.ceil(listLength / concurrency),
  },
};
