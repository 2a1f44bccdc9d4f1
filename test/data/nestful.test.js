import { expect, test } from 'vitest';
import { faultsOf } from '../../bench/nestful-faults.js';
import { nestfulPlans } from '../../bench/nestful-plans.js';
import { validatePlan } from '../../src/sdk/plan/validate.ts';
import { ToolRegistry } from '../../src/sdk/tools/registry.ts';
import { plan, start } from '../sdk/support.js';
import { withData } from './data-folder.js';

const distinct = (list) => [...new Set(list)].sort();
const named = (findings) => distinct(findings.map(({ step = 'plan', code }) => `${step} ${code}`));
const runnable = (tools) => tools.map((tool) => ({ ...tool, execute() {} }));

/** Sends a graph to an agent, which is closed once the plan has been checked. */
async function findingsOf({ steps, tools }) {
  const { agent, session } = await start([plan(...steps), 'Done.'], { tools: runnable(tools) });
  const checked = new Promise((resolve) => agent.on('plan-check', resolve));
  session.send('Go');
  const { findings } = await checked;
  agent.close();
  return named(findings);
}

const withStep = (steps, step, changes) =>
  steps.map((other) => (other === step ? { ...step, ...changes } : other));
const referencesOf = ({ args }) =>
  distinct([...JSON.stringify(args).matchAll(/\{\{(var\d+)/g)].map(([, id]) => id));

/** Each gives every mutant of its kind that one step allows, with the finding that it must bring. */
const mutations = {
  'dropped argument': (steps, step, tools) =>
    (tools.find(({ name }) => name === step.tool)?.inputSchema.required ?? [])
      .filter((key) => key in step.args)
      .map((key) => {
        const { [key]: _dropped, ...args } = step.args;
        return [withStep(steps, step, { args }), `${step.id} missing_argument`];
      }),
  'unknown tool': (steps, step) => [
    [withStep(steps, step, { tool: `${step.tool}s` }), `${step.id} unknown_tool`],
  ],
  cycle: (steps, step) =>
    referencesOf(step).map((id) => [
      withStep(
        steps,
        steps.find((other) => other.id === id),
        { after: [step.id] },
      ),
      'plan cycle',
    ]),
  'dangling reference': (steps, step) =>
    referencesOf(step).map((id) => {
      const args = JSON.parse(JSON.stringify(step.args).replace(`{{${id}`, '{{var99'));
      return [withStep(steps, step, { args }), `${step.id} unknown_dependency`];
    }),
};

withData('nestful', () => {
  const graphs = nestfulPlans().map((graph) => ({ ...graph, faults: distinct(faultsOf(graph)) }));

  test('every gold graph passes, but for exactly the faults that it has against its own tools', async () => {
    const found = {};
    for (const graph of graphs) found[graph.name] = await findingsOf(graph);
    expect(found).toEqual(Object.fromEntries(graphs.map(({ name, faults }) => [name, faults])));

    const graphsByCode = {};
    for (const { faults } of graphs) {
      for (const code of distinct(faults.map((fault) => fault.split(' ')[1])))
        graphsByCode[code] = (graphsByCode[code] ?? 0) + 1;
    }
    expect([graphs.length, graphs.filter(({ faults }) => !faults.length).length]).toEqual([254, 140]);
    expect(graphsByCode).toEqual({
      reference_type: 38,
      unknown_argument: 31,
      invalid_argument: 29,
      unresolved_reference: 25,
      missing_argument: 12,
      unknown_tool: 10,
      repeated_id: 2,
      cycle: 1,
    });
  }, 120_000);

  test.each([
    ['dropped argument', 644],
    ['unknown tool', 361],
    ['cycle', 171],
    ['dangling reference', 171],
  ])('%s: all %i mutants are caught', async (mutation, count) => {
    const missed = [];
    let made = 0;
    for (const { name, steps, tools } of graphs.filter(({ faults }) => !faults.length)) {
      const registry = new ToolRegistry();
      for (const tool of runnable(tools)) registry.register(tool);
      const setting = { tools: registry.list(), finished: new Map(), maxSteps: 20 };
      for (const [mutant, finding] of steps.flatMap((step) => mutations[mutation](steps, step, tools))) {
        made++;
        const { findings } = await validatePlan({ steps: mutant }, setting);
        if (!named(findings).includes(finding)) missed.push(`${name}: ${finding}`);
      }
    }
    expect({ made, missed }).toEqual({ made: count, missed: [] });
  });
});
