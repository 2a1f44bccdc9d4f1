import { defineSubAgent } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';

/** A sub-agent on a scripted model of its own, which is its `model`. */
export function helper(name, script, tools = [], more = {}) {
  const model = scriptedModel(script);
  const fields = { name, description: `The ${name} sub-agent.`, instructions: `You are ${name}.` };
  return Object.assign(defineSubAgent({ ...fields, tools, model, ...more }), { model });
}

export const task = (name, words = 'Do it') => ({ name, args: { task: words } });
export const delegate = (...names) => ({ calls: names.map((name) => task(name)) });
export const offered = ({ tools = [] }) => tools.map((tool) => tool.function.name);
export const aborted = (signal) => new Promise((resolve) => signal.addEventListener('abort', resolve));
