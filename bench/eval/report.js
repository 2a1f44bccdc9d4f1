import { printTable, printTarget } from '../figures.js';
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
      difference(cases).text,
    ]),
  ]);
  printTable([
    [
      'Mean of a case, ours / loop',
      'Model calls',
      'Input tokens',
      'Output tokens',
      'Cases planned',
      'Valid at first',
      'After repair',
    ],
    ...rows.map(([name, cases]) => [
      name,
      means(cases, () => 1, 1),
      means(cases, ({ inputTokens }) => inputTokens),
      means(cases, ({ outputTokens }) => outputTokens),
      ...plans(cases),
    ]),
  ]);
  if (multiple.length) {
    const { low, text } = difference(multiple);
    printTarget(low > 0, 'ahead of the loop on multi-step tasks, by the whole interval', text);
  }
  if (single.length) {
    const { lead, text } = difference(single);
    printTarget(lead >= 0, 'not behind on single-step tasks', text);
  }
}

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
  const lead = (won - lost) / cases.length;
  return { lead, low, text: `${signed(lead)} (${signed(low)} to ${signed(high)})` };
}

/** A reply that failed has no count of tokens, and adds none. */
function means(cases, figureOf, digits = 0) {
  const mean = (side) =>
    sum(cases.flatMap((result) => result[side].exchanges.map((exchange) => figureOf(exchange) ?? 0))) /
    cases.length;
  return `${mean('ours').toFixed(digits)} / ${mean('loop').toFixed(digits)}`;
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
