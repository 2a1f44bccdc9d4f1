// Plans whose critical path is known. `turns` is how many tools it runs one after another.
export const toolMs = 100;
export const concurrency = 6;
export const listLength = 20;

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1));
const step = (number, tool, from, more) => ({
  id: `s${number}`,
  title: `Step ${number}`,
  tool,
  args: { number, from },
  ...more,
});
const resultOf = (number) => `{{s${number}.id}}`;
const eachItem = (tool) => [step(1, 'list'), step(2, tool, '{{item}}', { forEach: '{{s1}}' })];

export const shapes = {
  'Chain of 5 reads': {
    steps: times(5, (number) => step(number, 'read', number > 1 ? resultOf(number - 1) : undefined)),
    calls: 5,
    turns: 5,
  },
  'Fan-out of 6 reads': { steps: times(6, (number) => step(number, 'read')), calls: 6, turns: 1 },
  'Diamond: 1, 4, 1': {
    steps: [
      step(1, 'read'),
      ...times(4, (number) => step(number + 1, 'read', resultOf(1))),
      step(
        6,
        'read',
        times(4, (number) => resultOf(number + 1)),
      ),
    ],
    calls: 6,
    turns: 3,
  },
  '5 writes': { steps: times(5, (number) => step(number, 'write')), calls: 5, turns: 5 },
  [`forEach of ${listLength} reads, ${concurrency} at once`]: {
    steps: eachItem('read'),
    calls: 1 + listLength,
    turns: 1 + Math.ceil(listLength / concurrency),
  },
};
