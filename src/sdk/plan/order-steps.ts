import { error } from '../policy/findings.js';
import { mustPrecede } from '../policy/resources.js';
import type { Finding } from '../policy/rule.js';
import type { RegisteredTool } from '../tools/registry.js';
import type { Forecast } from './forecast.js';
import { sortByNeeds } from './schedule.js';
import type { CheckedStep } from './schema.js';

type Planned = Forecast<CheckedStep>;

/**
 * Sorts steps by their dependencies, and then by what their tools declare: a step that comes too early is
 * put off, with its dependants and follow-ups. Adds to `needs` where the scheduler would not keep the order.
 */
export function orderSteps(written: Planned[]): { plan: Planned[]; findings: Finding[]; moved: boolean } {
  const { sorted: nodes, stuck } = sortByNeeds(
    written.map((planned) => ({ ...planned, id: planned.step.id, needs: [...planned.step.needs] })),
  );
  if (stuck.length) {
    const cycle = error('cycle', `Steps wait for each other in a cycle: ${stuck.map(({ id }) => id)}.`);
    return { plan: written, findings: [cycle], moved: false };
  }

  type Node = (typeof nodes)[number];
  const link = (first: Node, second: Node): boolean => {
    second.needs.push(first.id);
    if (sortByNeeds(nodes).stuck.length) {
      second.needs.pop();
      return false;
    }
    const { step } = second;
    if (!first.step.exclusive && !step.exclusive)
      second.step = { ...step, needs: [...new Set([...step.needs, first.id])] };
    return true;
  };

  const findings: Finding[] = [];
  for (const first of nodes) {
    for (const second of nodes) {
      if (!mustPrecede(first.intents, second.intents) || link(first, second)) continue;
      const message = `${first.step.tool} must run before ${second.step.tool}, but it waits for step ${second.id}.`;
      findings.push(error('wrong_order', message, first.id));
    }
  }
  for (const [index, node] of nodes.entries()) {
    for (const name of node.tool?.definition.followedBy ?? []) {
      // One that is written too early is put off only if the tool declares that order as well.
      const isLater = (other: Node, at: number): boolean => at > index || other.needs.includes(node.id);
      const follower = nodes.find(
        (other, at) => isLater(other, at) && follows(other.step, name) && link(node, other),
      );
      if (!follower) findings.push(missingFollowUp(node.tool as RegisteredTool, name, node.id));
    }
  }
  const plan = sortByNeeds(nodes).sorted;
  return { plan, findings, moved: plan.some((node, index) => node !== nodes[index]) };
}

export function follows({ tool, optional }: { tool?: string; optional?: boolean }, name: string): boolean {
  return tool === name && !optional;
}

export function missingFollowUp(tool: RegisteredTool, name: string, step?: string): Finding {
  const place = step ? 'a later step that is not optional' : 'a later call in the same reply, or in a plan';
  return error('missing_follow_up', `${tool.name} must be followed by ${name}; add it as ${place}.`, step);
}
