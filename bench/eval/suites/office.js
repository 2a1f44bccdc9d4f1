// A back office: requests that need a filter, a sum, a join, a condition or a bulk write, over plain tools.
import { createRecords, officeTools, rowRange } from './office-data.js';
import { createJudge } from './office-judge.js';
import { PoorDraw, requests, viewOf } from './office-requests.js';

const instructions =
  "You work in a wholesaler's back office. Make the changes that are asked for without asking first. Answer in one short sentence, with only the figures or names that were asked for.";
const maxDraws = 2000;

/** The kinds take turns, so that a `scale` below 1 keeps some of each. */
export function officeCases({ part, seed, scale = 1, rows = rowRange[1], now = Date.now() }) {
  if (!(Number.isInteger(rows) && rows >= rowRange[0] && rows <= rowRange[1]))
    throw new Error(`--rows must be a whole number from ${rowRange.join(' to ')}.`);
  const dates = datesOf(now);
  const all = Object.entries(requests[part])
    .flatMap(([kind, list]) => list.map(([request, solve], index) => ({ kind, index, request, solve })))
    .sort((a, b) => a.index - b.index);
  return all.slice(0, Math.ceil(all.length * scale)).map(({ kind, index, request, solve }) => {
    const name = `office ${kind} ${index + 1}`;
    const drawn = draw([seed, part, name], rows, dates, solve);
    return {
      name,
      group: `Back office, ${kind}`,
      isMultiStep: true,
      ...drawn,
      start: (side) => start(side, request, drawn, dates),
    };
  });
}

function datesOf(now) {
  const time = new Date(now);
  const date = (months, day) =>
    new Date(Date.UTC(time.getUTCFullYear(), time.getUTCMonth() + months, day)).toISOString().slice(0, 10);
  const month = (months) => ({ from: date(months, 1), to: date(months + 1, 0) });
  return { today: date(0, time.getUTCDate()), thisMonth: month(0), lastMonth: month(-1) };
}

/** Each case has records of its own, so that nothing seen in one helps in another. */
function draw(seed, rows, dates, solve) {
  for (let attempt = 0; attempt < maxDraws; attempt++) {
    const before = createRecords([seed, attempt], rows, dates.today);
    const after = structuredClone(before);
    try {
      return { before, after, wanted: solve(viewOf(after, dates)) };
    } catch (error) {
      if (!(error instanceof PoorDraw)) throw error;
    }
  }
  throw new Error(`No records suit ${seed.at(-1)}.`);
}

function start(side, request, { before, after, wanted }, { today, thisMonth, lastMonth }) {
  const records = structuredClone(before);
  const { onWrite, ...verdicts } = createJudge(records, after, wanted);
  // Ours adds the dates by itself. The loop is told the same in its instructions.
  const dates = `\nToday: ${today}. This month: ${thisMonth.from} to ${thisMonth.to}. Last month: ${lastMonth.from} to ${lastMonth.to}.`;
  return {
    request: request.replace(/\{(\w+)\}/g, (_, noun) => records[`${noun}s`][0].name),
    modelCalls: 6,
    instructions: side === 'ours' ? instructions : instructions + dates,
    options: { timeZone: 'UTC' },
    tools: officeTools(records, onWrite),
    ...verdicts,
  };
}
