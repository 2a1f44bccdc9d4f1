import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';

export const exported = (records) => ({ type: 'agent-chat-session', records });

/** The records of every frozen conversation, each with a comment and a report added. */
export const realLogs = ['format-1', 'format-2'].flatMap((format) => {
  const folder = new URL(`../../fixtures/${format}/`, import.meta.url);
  return readdirSync(folder)
    .filter((name) => name !== 'saved-task.json')
    .map((name) => {
      const { records } = JSON.parse(readFileSync(new URL(name, folder), 'utf8'));
      const { run, at } = records.findLast((record) => record.run);
      const rated = { type: 'rated', run, at, rating: 'down', comment: 'Wrong' };
      return [...records, rated, { type: 'reported', at, comment: 'Look' }];
    });
});

export const markup =
  '<img src="/fetched" onerror="window.ran=1"><script>window.ran=1</script>![a](/fetched) [b](javascript:window.ran=1)';
const texts = [markup, '', '__proto__', 'constructor', '\u202Eabc\uD800', 'x'.repeat(200_000)];
const numbers = [0, -1, 0.5, 2 ** 53, 1e308, -1e308];
const anything = [null, true, 7, 'text', [], {}, [[]], { toString: 1, length: 1e9 }];

/** Every place in a value, as the object that holds it and its key. */
const placesIn = (value) =>
  value && typeof value === 'object'
    ? Object.keys(value).flatMap((key) => [[value, key], ...placesIn(value[key])])
    : [];
const pick = (list, number) => list[number % list.length];
const idKeys = ['id', 'run', 'call', 'thread', 'parent', 'key', 'step', 'replaces', 'by'];

function change(records, number, isWanted, valueFor) {
  const places = placesIn(records).filter(([holder, key]) => isWanted(holder[key], key));
  const [holder, key] = pick(places, number) ?? [{}];
  holder[key] = structuredClone(valueFor(places.map(([other, name]) => other[name])));
}

/** Most keep a record's shape, since one that does not is set aside unread. */
const mutations = [
  (records, a) => records.splice(a % records.length, 1),
  (records, a, b) => records.splice(b % records.length, 0, structuredClone(pick(records, a))),
  (records, a, b) => records.splice(b % records.length, 0, ...records.splice(a % records.length, 1)),
  (records, a, b) => {
    const { run } = records.find((record) => record?.run) ?? {};
    const other = pick(realLogs, a);
    const text = JSON.stringify(pick(other, b)).replaceAll(other.find((record) => record.run).run, 'RUN');
    records.splice(
      a % records.length,
      0,
      JSON.parse(text.replaceAll('RUN', () => JSON.stringify(String(run)).slice(1, -1))),
    );
  },
  (records, a, b) =>
    change(
      records,
      a,
      (_, key) => idKeys.includes(key),
      (ids) => pick(ids, b),
    ),
  (records, a, b) =>
    change(
      records,
      a,
      (_, key) => key === 'kind',
      (kinds) => pick([...kinds, 'plan', 'workflow', 'sub-agent', 'task', 'control', 'question'], b),
    ),
  (records, a, b) =>
    change(
      records,
      a,
      (value) => typeof value === 'string',
      () => pick(texts, b),
    ),
  (records, a, b) =>
    change(
      records,
      a,
      (value) => typeof value === 'number',
      () => pick(numbers, b),
    ),
  (records, a, b) =>
    change(
      records,
      a,
      () => true,
      () => pick(anything, b),
    ),
];

/** `count` real logs with up to eight changes each. The same seed gives the same logs. */
export function* forgedLogs(count, seed) {
  const number = fc.noBias(fc.nat());
  const changes = fc.array(fc.tuple(number, number, number), { minLength: 1, maxLength: 8 });
  for (const [log, steps] of fc.sample(fc.tuple(number, changes), { numRuns: count, seed })) {
    const records = structuredClone(pick(realLogs, log));
    for (const [kind, a, b] of steps) pick(mutations, kind)(records, a, b);
    yield exported(records);
  }
}

/** A real log in which every text that is not an id or a fixed word ends with `added`. */
export function withTextAdded(records, added) {
  const keys =
    'text title comment message reasoning summary goal path page context model alias currency name tool finish code'.split(
      ' ',
    );
  const add = (key, value) => (typeof value === 'string' && keys.includes(key) ? value + added : value);
  return exported(JSON.parse(JSON.stringify(records), add));
}

const message = (run, more) => ({
  type: 'message',
  run,
  at: 1,
  text: 'Hi',
  driver: 'tab',
  page: { path: '/', tools: [] },
  ...more,
});
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** Well-formed logs with `count` of something. */
export const costlyLogs = {
  reports: (count) => [message('r'), ...many(count, () => ({ type: 'reported', at: 1 }))],
  /** Each run replaces all before it, so the fold's work is the square of `count`. */
  replacements: (count) => many(count, (index) => message(`r${index}`, { replaces: 'r0' })),
  calls(count) {
    const call = { kind: 'tool', tool: 't', title: '', args: {}, writes: true, exclusive: false };
    const calls = many(count, (index) => ({ ...call, id: `r-${index}` }));
    return [
      message('r'),
      { type: 'model-replied', run: 'r', at: 1, thread: 'r', tokens: 1, text: '', calls },
    ];
  },
};
