// How soon a runaway script ends, and how long a large one holds the page. Takes `runaways` or `rows`, to run only that part.
import { groupRows } from './rows.js';
import { endRunaways } from './runaways.js';

const parts = { runaways: endRunaways, rows: groupRows };
const [only] = process.argv.slice(2);
if (only && !(only in parts)) throw new Error(`The parts are: ${Object.keys(parts).join(', ')}.`);

console.log('The model is scripted. A cell gives the median and the range.\n');
for (const name of only ? [only] : Object.keys(parts)) await parts[name]();
