import { median, printTable } from '../figures.js';
import { differenceInterval, shareInterval } from './statistics.js';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const percent = (share) => Math.round(share * 100) || 0;
const signed = (share) => `${percent(share) > 0 ? '+' : ''}${percent(share)}`;

/** `results` holds, for each case, its `group`, whether it `isMultiStep`, and an attempt by `ours` and the `loop`. */
export function printReport(results) {
  const single = results.filter(({ isMultiStep }) => !isMultiStep);
  const multiple = results.filter(({ isMultiStep }) => isMultiStep);
  const groups = [...new Set(results.map(({ group }) => group))].sort();
  const rows = [
    ...groups.map((name) => [name, results.filter(({ group }) => group === name)]),
    ['All single-step', single],
    ['All multi-step', multiple],
  ].filter(([, cases]) => cases.length);

  printTable([
    ['Success (95% interval)', 'Cases', 'Ours', 'Loop', 'Difference, points'],
    ...rows.map(([name, cases]) => [
      name,
      cases.length,
      success(cases, 'ours'),
      success(cases, 'loop'),
      difference(cases),
    ]),
  ]);
  printTable([
    [
      'Ours / loop',
      'Median model calls',
      'Mean input tokens',
      'Mean output tokens',
      'All tokens, ours ÷ loop',
      'Cases with a wrong write',
    ],
    ...rows.map(([name, cases]) => [
      name,
      bothSides((side) => median(cases.map((result) => result[side].exchanges.length))),
      bothSides((side) => meanTokens(cases, side, 'inputTokens').toFixed()),
      bothSides((side) => meanTokens(cases, side, 'outputTokens').toFixed()),
      (allTokens(cases, 'ours') / allTokens(cases, 'loop')).toFixed(2),
      bothSides((side) => wrongWrites(cases, side)),
    ]),
  ]);
  printTable([
    ['Ours', 'Cases with a script', 'Valid at first', 'After repair'],
    ...rows.map(([name, cases]) => [name, ...plans(cases)]),
  ]);
}

const bothSides = (figureOf) => `${figureOf('ours')} / ${figureOf('loop')}`;

function success(cases, side) {
  const count = cases.filter((result) => result[side].isRight).length;
  const interval = shareInterval(count, cases.length).map(percent).join('–');
  return `${count}, ${percent(count / cases.length)}% (${interval})`;
}

function difference(cases) {
  const only = (winner, loser) =>
    cases.filter((result) => result[winner].isRight && !result[loser].isRight).length;
  const [won, lost] = [only('ours', 'loop'), only('loop', 'ours')];
  const [low, high] = differenceInterval(won, lost, cases.length);
  return `${signed((won - lost) / cases.length)} (${signed(low)} to ${signed(high)})`;
}

/** A reply that failed has no count of tokens, and adds none. */
function meanTokens(cases, side, kind) {
  return sum(cases.flatMap((result) => result[side].exchanges.map((one) => one[kind] ?? 0))) / cases.length;
}

const allTokens = (cases, side) =>
  meanTokens(cases, side, 'inputTokens') + meanTokens(cases, side, 'outputTokens');

/** Only some suites judge each write. */
function wrongWrites(cases, side) {
  const verdicts = cases.map((result) => result[side].wroteWrongly);
  return verdicts.includes(undefined) ? '–' : verdicts.filter(Boolean).length;
}

function plans(cases) {
  const isValid = ({ outcome }) => outcome !== 'rejected';
  const planned = cases.map(({ ours }) => ours.planChecks).filter((checks) => checks.length);
  return [
    planned,
    planned.filter(([first]) => isValid(first)),
    planned.filter((checks) => checks.some(isValid)),
  ].map(({ length }) => length);
}
