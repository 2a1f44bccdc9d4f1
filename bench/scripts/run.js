// What a plan's script costs at scale, and how soon a runaway one ends. Takes `calls`, `runaways` or `rows`, to run only that part.
import { countCalls } from './calls.js';
import { groupRows } from './rows.js';
import { endRunaways } from './runaways.js';

const parts = { calls: countCalls, runaways: endRunaways, rows: groupRows };
const [only] = process.argv.slice(2);
if (only && !(only in parts)) throw new Error(`The parts are: ${Object.keys(parts).join(', ')}.`);

console.log('The model is scripted. A cell gives the median and the range.\n');
for (const name of only ? [only] : Object.keys(parts)) await parts[name]();
