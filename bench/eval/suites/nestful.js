// NESTFUL: requests whose later calls need the results of earlier ones. Its tools are stubs.
import { faultsOf } from '../../nestful-faults.js';
import { nestfulPlans } from '../../nestful-plans.js';
import { hashOf, sample } from '../sample.js';
import { coversGraph } from './nestful-match.js';

const count = 24;

/** Graphs that contradict their own tools cannot be run by anyone, and those with no edge are not nested. */
export function nestfulCases(options) {
  const cases = nestfulPlans()
    .filter((graph) => ![...faultsOf(graph)].length && JSON.stringify(graph.steps).includes('{{'))
    .map((graph) => ({
      name: `nestful ${graph.name}`,
      group: 'NESTFUL',
      isMultiStep: true,
      start: () => start(graph),
    }));
  return sample(cases, options, count * options.scale);
}

function start({ sample: { input }, steps, tools }) {
  const made = [];
  const stubOf = (tool) => ({
    ...JSON.parse(JSON.stringify(tool)),
    effect: 'read',
    execute(args) {
      const result = stubValue(tool.outputSchema, 'result', [tool.name, args]);
      made.push({ tool: tool.name, args, result });
      return result;
    },
  });
  return {
    request: input,
    modelCalls: 8,
    tools: tools.map(stubOf),
    isRight: () => coversGraph(made, { input, steps, tools }),
  };
}

/** A value that cannot be guessed: a later call has it only if it was passed on. */
function stubValue({ type, properties = {}, items = {} }, key, call) {
  const number = 1000 + (hashOf(call, key) % 9000);
  if (type === 'number' || type === 'integer') return number;
  if (type === 'boolean') return true;
  if (type === 'array') return [stubValue(items, key, call)];
  if (type !== 'object') return `${key}-${number}`;
  return Object.fromEntries(
    Object.entries(properties).map(([name, field]) => [name, stubValue(field, name, call)]),
  );
}
