import { parse } from 'partial-json';
import type { StreamingReply } from '../../api/session-state.js';
import { isObject, type Json } from '../../base/json.js';
import type { WireCall } from '../../model/assemble-calls.js';
import type { RegisteredTool } from '../../tools/registry.js';
import { askModel, askUser, builtInTitles } from './call-arguments.js';
import { previewSites } from './script/checking/preview.js';

/** Each streamed delta parses the plan from its start, so the preview stops following a very long one. */
const maxCharacters = 20_000;

/** Reads the titles out of a plan that is still being written. It is lenient, and so only for display. */
export function previewPlan(
  call: WireCall,
  tools: RegisteredTool[],
  before: StreamingReply['plan'],
): StreamingReply['plan'] {
  if (call.arguments.length > maxCharacters) return before;
  let draft: Json;
  try {
    draft = parse(call.arguments || '{}');
  } catch {
    return before;
  }
  const { goal, script } = isObject(draft) ? draft : { goal: '', script: '' };
  const sites = previewSites([script ?? ''].flat().join('\n'), [
    ...tools.map(({ name }) => name),
    askModel,
    askUser,
  ]);
  const plan = {
    goal: typeof goal === 'string' ? goal.slice(0, 200) : '',
    steps: sites.map(({ name, title }) => ({
      title: title ?? tools.find((tool) => tool.name === name)?.title ?? builtInTitles[name] ?? '',
    })),
  };
  return JSON.stringify(plan) === JSON.stringify(before) ? before : plan;
}
