import { AgentError, faultOf } from '../errors.js';
import type { Json } from '../json.js';
import { expand, type Results } from '../plan/references.js';
import { shapeOfValue } from '../tools/shape.js';
import type { Run, Step } from './conversation.js';
import type { NewCall, RunDraft } from './events.js';
import type { Limits } from './limits.js';
import { nextCallId, resultsOf } from './queries.js';

/**
 * Turns a step whose turn has come into its calls. Every item is resolved before the first runs, and
 * a `forEach` that cannot fit gives the limit that it would pass: neither leaves a list half done.
 */
export function startStep(run: Run, step: Step, limits: Limits): RunDraft | 'toolCalls' | 'modelCalls' {
  const where = { call: step.call, step: step.id };
  try {
    const results = resultsOf(run, step.plan);
    const items = step.forEach ? itemsOf(step.forEach, results) : [undefined];
    const limit = step.tool ? 'toolCalls' : 'modelCalls';
    if (run.usage[limit] + items.length > limits[limit]) return limit;
    const calls = items.map(
      (item, index): NewCall => ({
        id: nextCallId(run, index),
        kind: step.tool ? 'tool' : 'task',
        tool: step.tool ?? '',
        title: step.title,
        args: argumentsOf(step, results, item),
        writes: step.writes,
        exclusive: step.exclusive,
      }),
    );
    return { type: 'step-started', ...where, calls };
  } catch (error) {
    return { type: 'step-ended', ...where, status: 'failed', error: faultOf(error) };
  }
}

function itemsOf(forEach: Json, results: Results): Json[] {
  const items = expand(forEach, results);
  if (Array.isArray(items)) return items;
  throw new AgentError('not_a_list', `forEach needs a list, but ${forEach} is ${shapeOfValue(items)}.`);
}

export function withItem(results: Results, item: Json | undefined): Results {
  return item === undefined ? results : new Map([...results, ['item', item]]);
}

function argumentsOf({ args = {}, instruction }: Step, results: Results, item: Json | undefined): Json {
  // An instruction is expanded here only to prove that it can be. Its prompt is written when it is sent.
  const expanded = expand(instruction ?? args, withItem(results, item));
  if (instruction === undefined) return expanded;
  return item === undefined ? { instruction } : { instruction, item };
}
