// Berkeley Function Calling Leaderboard: the calls that a request brings at once, or that it brings none.
import { readDataText } from '../../data-folder.js';
import { sample } from '../sample.js';
import { matchesGold } from './bfcl-match.js';

const categories = ['simple_python', 'multiple', 'parallel', 'parallel_multiple', 'irrelevance'];
const casesEach = 20;
const types = { dict: 'object', float: 'number', tuple: 'array', any: undefined };

const toolName = (name) => name.replace(/[^\w-]/g, '_');

function readLines(...parts) {
  const lines = readDataText('bfcl', ...parts).split('\n');
  return lines.filter(Boolean).map((line) => JSON.parse(line));
}

function schemaOf({ type, items, properties, optional: _, ...rest }) {
  const fields = Object.entries(properties ?? {}).map(([key, field]) => [key, schemaOf(field)]);
  const schema = {
    type: type in types ? types[type] : type,
    items: items && schemaOf(items),
    properties: properties && Object.fromEntries(fields),
    ...rest,
  };
  return JSON.parse(JSON.stringify(schema));
}

export function bfclCases(options) {
  return categories.flatMap((category) => {
    const file = `BFCL_v4_${category}.json`;
    const answers = category === 'irrelevance' ? [] : readLines('possible_answer', file);
    const cases = readLines(file).map((entry) => {
      const gold = answers.find(({ id }) => id === entry.id)?.ground_truth ?? [];
      return {
        name: `bfcl ${entry.id}`,
        group: `BFCL ${groupOf(category)}`,
        start: () => start(entry, gold),
      };
    });
    return sample(cases, options, casesEach * options.scale);
  });
}

function groupOf(category) {
  if (category === 'irrelevance') return category;
  return category.startsWith('parallel') ? 'parallel calls' : 'one call';
}

/** As on the leaderboard, the first calls that run are the answer. Either side may first mend a refused call. */
function start({ question, function: functions }, gold) {
  const made = [];
  const wanted = gold.flatMap(Object.entries).map(([name, args]) => ({ tool: toolName(name), args }));
  return {
    request: question[0].map(({ content }) => content).join('\n'),
    modelCalls: 4,
    tools: functions.map(({ name, description, parameters }) => ({
      name: toolName(name),
      description,
      effect: 'read',
      inputSchema: schemaOf(parameters),
      execute: (args) => ({ received: made.push({ tool: toolName(name), args }) }),
    })),
    isOver: () => made.length > 0,
    isRight: () => matchesGold(made, wanted),
  };
}
