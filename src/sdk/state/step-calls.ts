import { AgentError, type Fault, faultOf } from '../errors.js';
import type { Json } from '../json.js';
import { expand, type Results, withItem } from '../plan/references.js';
import { shapeOfValue } from '../tools/shape.js';
import type { Run, Step } from './conversation.js';
import type { NewCall } from './events.js';
import { nextCallId, resultsOf } from './queries.js';

/** A step's calls, or why it cannot have any. Every item is resolved before the first runs. */
export function callsFor(run: Run, step: Step): NewCall[] | Fault {
  try {
    const results = resultsOf(run, step.plan);
    const items = step.forEach ? itemsOf(step.forEach, results) : [undefined];
    return items.map((item, index) => ({
      id: nextCallId(run, index),
      kind: step.tool ? 'tool' : 'task',
      tool: step.tool ?? '',
      title: step.title,
      args: argumentsOf(step, results, item),
      writes: step.writes,
      exclusive: step.exclusive,
    }));
  } catch (error) {
    return faultOf(error);
  }
}

function itemsOf(forEach: Json, results: Results): Json[] {
  const items = expand(forEach, results);
  if (Array.isArray(items)) return items;
  throw new AgentError('not_a_list', `forEach needs a list, but ${forEach} is ${shapeOfValue(items)}.`);
}

function argumentsOf({ args = {}, instruction }: Step, results: Results, item: Json | undefined): Json {
  // An instruction is expanded here only to prove that it can be. Its prompt is written when it is sent.
  const expanded = expand(instruction ?? args, withItem(results, item));
  if (instruction === undefined) return expanded;
  return item === undefined ? { instruction } : { instruction, item };
}
