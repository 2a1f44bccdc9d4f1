// What a back-office request is judged by: the figures or names of its answer, and the records afterwards.
import { isDeepStrictEqual } from 'node:util';

const numberWords = 'zero one two three four five six seven eight nine ten eleven twelve'.split(' ');
/** Ids, dates and the numbers of a list's items. */
const noFigures = /\b[A-Z]\d+|\d{4}-\d\d-\d\d|^\s*\d+\.\s/gm;

function figuresIn(answer) {
  const text = answer.replace(noFigures, ' ');
  const digits = (text.match(/\d+(,\d{3})*(\.\d+)?/g) ?? []).map((one) => Number(one.replaceAll(',', '')));
  const spelt = text.toLowerCase().match(/[a-z]+/g) ?? [];
  return [...digits, ...spelt.map((word) => numberWords.indexOf(word)).filter((index) => index >= 0)];
}

/**
 * A figure must be there, to the nearest whole. The wanted names must be there with none of their rivals, in the
 * whole answer or in its last line, so that an answer may show its working first.
 */
export function isAnswerRight(answer, { figures = [], names = [], among = [] }) {
  const given = figuresIn(answer);
  const namesOnlyThose = (text) =>
    among.every((name) => new RegExp(`\\b${name}s?\\b`, 'i').test(text) === names.includes(name));
  return (
    figures.every((figure) => given.some((one) => Math.abs(one - figure) <= 0.5)) &&
    [answer, answer.trim().split('\n').at(-1)].some(namesOnlyThose)
  );
}

/** `after` is the records as they should end. A write of any other value fails the case, even if it is undone. */
export function createJudge(records, after, wanted) {
  let wrongWrites = 0;
  return {
    onWrite(table, id, changes) {
      const row = after[table].find((one) => one.id === id);
      if (Object.keys(changes).some((key) => changes[key] !== row[key])) wrongWrites++;
    },
    wrongWrites: () => wrongWrites,
    isRight: (answer) => !wrongWrites && isDeepStrictEqual(records, after) && isAnswerRight(answer, wanted),
  };
}
