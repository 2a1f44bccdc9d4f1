// What ten times the input costs, in CPU and in memory. Takes part of a row's name, to run only those rows.
import { GCProfiler, getHeapStatistics } from 'node:v8';
import { median, printTable, spread } from '../figures.js';
import { callRows } from './calls.js';
import { toolRows } from './tools.js';
import { valueRows } from './values.js';

const rounds = 9;

/** CPU time counts the compiler's and the collector's threads too. Memory is all that was allocated, kept or not. */
async function costOf(work) {
  const profiler = new GCProfiler();
  profiler.start();
  const [heapBefore, cpuBefore] = [getHeapStatistics().used_heap_size, process.cpuUsage()];
  await work();
  const [{ user, system }, heapAfter] = [process.cpuUsage(cpuBefore), getHeapStatistics().used_heap_size];
  const freed = profiler
    .stop()
    .statistics.reduce(
      (sum, { beforeGC, afterGC }) =>
        sum + beforeGC.heapStatistics.usedHeapSize - afterGC.heapStatistics.usedHeapSize,
      0,
    );
  return { ms: (user + system) / 1000, megabytes: (heapAfter - heapBefore + freed) / 1e6 };
}

/** A row's `prepare` makes its input, which is not counted, and gives the work. That throws if the outcome is wrong. */
async function measure({ size, prepare }) {
  // This loads and compiles the code.
  await prepare(size * 3)();
  const pairs = [];
  while (pairs.length < rounds) pairs.push([await costOf(prepare(size)), await costOf(prepare(size * 10))]);
  const ratios = (key) => pairs.map(([small, large]) => large[key] / small[key]);
  const larger = (key) => median(pairs.map(([, large]) => large[key]));
  return { cpu: ratios('ms'), memory: ratios('megabytes'), ms: larger('ms'), megabytes: larger('megabytes') };
}

const [only = ''] = process.argv.slice(2);
const rows = Object.entries({ ...callRows, ...toolRows, ...valueRows }).filter(([name]) =>
  name.includes(only),
);
if (!rows.length) throw new Error(`No row has "${only}" in its name.`);
const found = [];
for (const [name, row] of rows) {
  try {
    found.push({ name, ...row, ...(await measure(row)) });
  } catch (error) {
    console.error(`${name}: ${error.message}`);
    process.exitCode = 1;
  }
}
if (!found.length) process.exit();

console.log(`The model is scripted. A ratio gives the median and the range of ${rounds} rounds.\n`);
printTable([
  ['Input', 'Sizes', 'CPU, ratio', 'Memory, ratio', 'The larger: ms', 'MB'],
  ...found.map(({ name, size, cpu, memory, ms, megabytes }) => [
    name,
    [size, size * 10].map((count) => count.toLocaleString('en')).join(' and '),
    spread(cpu, 1),
    median(memory).toFixed(1),
    ms.toFixed(0),
    megabytes.toFixed(0),
  ]),
]);
const growthOf = ({ cpu, memory }) => Math.max(median(cpu), median(memory));
const worst = found.reduce((a, b) => (growthOf(a) > growthOf(b) ? a : b));
console.log(`The steepest growth is ${growthOf(worst).toFixed(1)} times, for: ${worst.name}`);
