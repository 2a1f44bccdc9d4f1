// Runs each named benchmark, or all of them, one after another and each in a process of its own.
import { spawnSync } from 'node:child_process';
import { availableParallelism, cpus, loadavg } from 'node:os';
import { fileURLToPath } from 'node:url';

const benchmarks = [
  'size',
  'first-request',
  'tasks',
  'overhead',
  'scripts',
  'growth',
  'replay',
  'streaming',
  'reload',
  'memory',
  'proxy',
  'sessions',
];
const [name, ...rest] = process.argv.slice(2);
if (name && !benchmarks.includes(name)) {
  console.error(`There is no benchmark "${name}". The benchmarks are: ${benchmarks.join(', ')}.`);
  process.exit(2);
}

console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, load ${loadavg()[0].toFixed(1)}`,
);
for (const benchmark of name ? [name] : benchmarks) {
  console.log(`\n## ${benchmark}\n`);
  const script = fileURLToPath(new URL(`${benchmark}/run.js`, import.meta.url));
  if (spawnSync(process.execPath, [script, ...rest], { stdio: 'inherit' }).status) process.exitCode = 1;
}
