import { parse } from 'partial-json';
import { isObject, type Json } from '../json.js';
import type { WireCall } from '../model/assemble-calls.js';
import type { StreamingReply } from '../state/session-state.js';
import { createPlan, type RegisteredTool, revisePlan } from '../tools/registry.js';

/** Each piece is parsed from the start, so a runaway plan is not followed for ever. */
const maxCharacters = 20_000;

/** Reads the titles out of a plan that is still being written. It is lenient, and so only for display. */
export function previewPlan(
  calls: WireCall[],
  tools: RegisteredTool[],
  before: StreamingReply['plan'],
): StreamingReply['plan'] {
  const call = calls.findLast(({ name }) => name === createPlan || name === revisePlan);
  if (!call || call.arguments.length > maxCharacters) return before;
  let draft: Json;
  try {
    draft = parse(call.arguments || '{}');
  } catch {
    return before;
  }
  const { goal, steps } = isObject(draft) ? draft : { goal: '', steps: [] };
  const titleOf = (step: Json): string => {
    if (!isObject(step)) return '';
    const title = [step.title, tools.find(({ name }) => name === step.tool)?.title, step.instruction];
    return String(title.find((text) => typeof text === 'string' && text) ?? '').slice(0, 200);
  };
  const plan = {
    goal: typeof goal === 'string' ? goal.slice(0, 200) : '',
    steps: (Array.isArray(steps) ? steps : [])
      .map((step) => ({ title: titleOf(step) }))
      .filter(({ title }) => title),
  };
  return JSON.stringify(plan) === JSON.stringify(before) ? before : plan;
}
