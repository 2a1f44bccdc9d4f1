import { faultsOf } from '../nestful-faults.js';
import { nestfulPlans } from '../nestful-plans.js';

/** The values are short, which favours the loop, since it has to copy them. Digits suit a number as well as a text. */
function stubOf({ type, enum: choices, items = {}, properties = {} }) {
  if (choices) return choices[0];
  if (type === 'array') return [stubOf(items)];
  if (type === 'object')
    return Object.fromEntries(Object.entries(properties).map(([key, field]) => [key, stubOf(field)]));
  return { number: 42, integer: 42, boolean: true }[type] ?? '4821';
}

/** `SearchAirport` and `search_airport` both become "search airport". */
const inWords = (name) =>
  name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]+/g, ' ')
    .toLowerCase();

/** It writes a number as the text of a sum of two results, which neither side can send as it stands. */
export const leftOut = 'glaive 137';

/**
 * The gold graphs that agree with their own specs, each with only the tools that it names. The specs give no
 * effects, so every tool has our default and takes its turn as a write. A goal is the request's first six words.
 */
export function nestfulTasks() {
  return nestfulPlans()
    .filter((graph) => faultsOf(graph).next().done && graph.name !== leftOut)
    .map(({ name, sample, steps, tools }) => ({
      name,
      request: sample.input,
      goal: sample.input.split(' ').slice(0, 6).join(' '),
      steps: JSON.parse(JSON.stringify(steps).replace(/\bvar(?=\d)/g, 's')).map((step) => ({
        ...step,
        title: inWords(step.tool),
      })),
      openTools: () => tools.map((tool) => ({ ...tool, execute: () => stubOf(tool.outputSchema) })),
    }));
}
