// Model calls, time and tokens for a task, beside the AI SDK's loop. Takes `retail` or `nestful`, to run only that part.
import { levelsOf } from '../call-graph.js';
import { median, printTable, spread } from '../figures.js';
import { startComparing } from './measure.js';
import { leftOut, nestfulTasks } from './nestful-tasks.js';
import { chains, lists } from './retail-tasks.js';

// The slowest come first, so that little is left to wait for at the end.
const speeds = [2000, 1000, 500].flatMap((firstTokenMs) =>
  [50, 100, 200].map((tokensPerSecond) => ({ firstTokenMs, tokensPerSecond })),
);
const rounds = 3;
const parts = { retail, nestful };
const [only] = process.argv.slice(2);
if (only && !(only in parts)) throw new Error(`The parts are: ${Object.keys(parts).join(', ')}.`);

const nameOf = ({ firstTokenMs, tokensPerSecond }) => `${firstTokenMs / 1000} s, ${tokensPerSecond} tokens/s`;
const speedUp = ({ ours, loop }) => loop.ms / ours.ms;
const inputShare = ({ ours, loop }) => ours.input / loop.input;
const isHeadline = ({ speed }) => speed.firstTokenMs === 1000 && speed.tokensPerSecond === 100;

async function compareOnGrid(tasks, repeats, gapMs) {
  const { compareAll, close } = await startComparing(tasks);
  // Each side's first runs load and compile code, and are not counted.
  await compareAll(
    tasks.slice(0, 7).map((task) => [task, { firstTokenMs: 0, tokensPerSecond: 1000 }]),
    gapMs,
  );
  const cells = speeds.flatMap((speed) => tasks.flatMap((task) => Array(repeats).fill([task, speed])));
  return compareAll(cells, gapMs).finally(close);
}

/** `groups` holds the pairs of runs under each name. */
function printGroups(groups) {
  const both = (pairs, read) =>
    ['ours', 'loop']
      .map((side) => median(pairs.map((pair) => read(pair[side]))))
      .map(Math.round)
      .join(' / ');
  console.log('Medians at 1 s and 100 tokens/s, ours / loop:\n');
  printTable([
    [
      'Task',
      'Model calls',
      'Output tokens',
      'Input tokens',
      'Input, ours ÷ loop',
      'Time, ms',
      'Of which idle, ms',
    ],
    ...Object.entries(groups).map(([name, all]) => {
      const pairs = all.filter(isHeadline);
      return [
        name,
        ...['modelCalls', 'output', 'input'].map((key) => both(pairs, (run) => run[key])),
        spread(pairs.map(inputShare)),
        both(pairs, ({ ms }) => ms),
        both(pairs, ({ ms, modelMs, toolsMs }) => ms - modelMs - toolsMs),
      ];
    }),
  ]);
  console.log("The loop's time ÷ ours, so below 1 we lose:\n");
  printTable([
    ['Model', ...Object.keys(groups)],
    ...speeds.map((speed) => [
      nameOf(speed),
      ...Object.values(groups).map((pairs) =>
        spread(pairs.filter((pair) => pair.speed === speed).map(speedUp)),
      ),
    ]),
  ]);
}

async function retail() {
  const tasks = [...chains, ...lists];
  const pairs = await compareOnGrid(tasks, rounds, 90);
  const groups = Object.fromEntries(
    tasks.map((task) => [task.name, pairs.filter((pair) => pair.task === task)]),
  );
  console.log(`### tau-retail tools, ${rounds} rounds\n`);
  printGroups(groups);
}

async function nestful() {
  const tasks = nestfulTasks();
  const pairs = await compareOnGrid(tasks, 1, 60);
  const depthOf = ({ steps }) => levelsOf(steps).length;
  const groups = { [`all ${tasks.length}`]: pairs };
  for (const depth of new Set(tasks.map(depthOf).sort())) {
    const count = tasks.filter((task) => depthOf(task) === depth).length;
    groups[`${count} of depth ${depth}`] = pairs.filter(({ task }) => depthOf(task) === depth);
  }
  console.log('\n### NESTFUL graphs, once each, so a spread is across graphs\n');
  console.log(`Left out: ${leftOut}, which gives a number as a sum in words.\n`);
  printGroups(groups);
  const losses = (speed) => pairs.filter((pair) => pair.speed === speed && speedUp(pair) < 1).length;
  printTable([
    ['Model', 'Graphs on which we are slower'],
    ...speeds.map((speed) => [nameOf(speed), losses(speed)]),
  ]);
}

console.log(
  'The model is simulated, and never errs. Tools take 100 ms. A cell gives the median and the range.',
);
console.log(
  "Idle time is spent in neither the model nor a tool: it is the side's own work, and any lack of CPU.\n",
);
for (const name of only ? [only] : Object.keys(parts)) await parts[name]();
