// Exits with 0 if the build is whole and newer than all that it is made from, so that `npm start` can skip it.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const folders = ['src', 'scripts', 'demo/desk', 'demo/report', 'demo/scripted', 'demo/server', 'demo/site'];
const isSource = (name) => /\.(json|mjs|ts)$/.test(name);
// A folder counts too: its time changes when a file in it is removed.
const inputs = [
  ...folders.flatMap((folder) =>
    ['', ...readdirSync(folder, { recursive: true })].map((name) => join(folder, name)),
  ),
  ...['.', 'demo'].flatMap((folder) =>
    readdirSync(folder)
      .filter(isSource)
      .map((name) => join(folder, name)),
  ),
];
// One file from each stage. A build starts by deleting them all.
const outputs = ['dist/sdk/index.js', 'dist/browser/agent-chat.js', 'demo/build/assets/main.js'];

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (Math.max(...inputs.map(changedAt)) >= Math.min(...outputs.map(changedAt))) {
  console.log('Building the demo, as its build is missing or older than its sources.');
  process.exit(1);
}
