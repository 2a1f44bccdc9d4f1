// A gold argument is the list of its right values, in which "" means that it may be left out.

/** Whether the calls made are the gold calls, no more and no fewer, in any order. */
export function matchesGold(made, [first, ...rest]) {
  if (!first) return !made.length;
  return made.some(
    ({ tool, args }, index) =>
      tool === first.tool && matchesFields(args, first.args) && matchesGold(made.toSpliced(index, 1), rest),
  );
}

function matchesFields(given, gold) {
  return (
    Object.keys(given).every((key) => Object.hasOwn(gold, key)) &&
    Object.entries(gold).every(([key, choices]) =>
      Object.hasOwn(given, key)
        ? [choices].flat().some((choice) => matches(given[key], choice))
        : choices.includes?.(''),
    )
  );
}

/** The leaderboard compares text without regard to case, spaces and some marks. */
const plain = (text) =>
  text
    .toLowerCase()
    .replace(/[ ,./\-_*^]/g, '')
    .replaceAll("'", '"');

function matches(value, gold) {
  if (typeof gold === 'string') return typeof value === 'string' && plain(value) === plain(gold);
  if (Array.isArray(gold))
    return (
      Array.isArray(value) &&
      value.length === gold.length &&
      gold.every((item, index) => matches(value[index], item))
    );
  if (gold && typeof gold === 'object') return Object(value) === value && matchesFields(value, gold);
  return value === gold;
}
