import { expect, test } from 'vitest';
import { scriptOf, sourcesOf } from '../../bench/call-graph.js';
import { faultsOf } from '../../bench/nestful-faults.js';
import { nestfulPlans } from '../../bench/nestful-plans.js';
import { plan, start } from '../sdk/support.js';
import { withData } from './data-folder.js';

const distinct = (list) => [...new Set(list)].sort();
const codeOf = (fault) => fault.split(' ')[1];

/** Sends a graph to an agent as a script, and gives `label code` for each finding. The agent is closed at once. */
async function findingsOf({ steps, tools }) {
  const { agent, session } = await start([plan(scriptOf(steps)), 'Done.'], {
    tools: tools.map((tool) => ({ ...tool, execute() {} })),
  });
  const checked = new Promise((resolve) => agent.on('plan-check', resolve));
  session.send('Go');
  const { findings } = await checked;
  agent.close();
  // The script has one line for each step.
  const numberOf = ({ step, message }) => step?.slice(1) ?? /^Line (\d+)/.exec(message)[1];
  return distinct(findings.map((finding) => `${steps[numberOf(finding) - 1]?.id} ${finding.code}`));
}

/** A script that cannot be parsed, or that has unknown names, is checked no further. */
function firstToBeFound(faults) {
  const stages = [/syntax_error/, /unknown_(tool|name)/, /./];
  const stage = stages.find((codes) => faults.some((fault) => codes.test(fault)));
  return faults.filter((fault) => stage.test(fault));
}

const withStep = (steps, step, changes) =>
  steps.map((other) => (other === step ? { ...step, ...changes } : other));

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
  'result used before its call': (steps, step) =>
    sourcesOf(step).map((id) => {
      const late = steps.find((other) => other.id === id);
      const first = steps.find((other) => sourcesOf(other).includes(id));
      return [[...steps.filter((other) => other !== late), late], `${first.id} unknown_name`];
    }),
  'dangling reference': (steps, step) =>
    sourcesOf(step).map((id) => {
      const args = JSON.parse(JSON.stringify(step.args).replace(`{{${id}`, '{{var99'));
      return [withStep(steps, step, { args }), `${step.id} unknown_name`];
    }),
};

withData('nestful', () => {
  const graphs = nestfulPlans().map((graph) => ({ ...graph, faults: distinct(faultsOf(graph)) }));

  test('every gold graph passes, but for exactly the faults that it has against its own tools', async () => {
    const [found, expected, graphsByCode] = [{}, {}, {}];
    for (const { name, faults, ...graph } of graphs) {
      const findings = await findingsOf(graph);
      // The same fault on several lines is reported once.
      found[name] = [distinct(findings.map(codeOf)), findings.filter((one) => !faults.includes(one))];
      expected[name] = [distinct(firstToBeFound(faults).map(codeOf)), []];
      for (const code of distinct(faults.map(codeOf))) graphsByCode[code] = (graphsByCode[code] ?? 0) + 1;
    }
    expect(found).toEqual(expected);
    expect([graphs.length, graphs.filter(({ faults }) => !faults.length).length]).toEqual([254, 140]);
    expect(graphsByCode).toEqual({
      argument_type: 38,
      unknown_argument: 31,
      invalid_argument: 29,
      unknown_field: 25,
      missing_argument: 12,
      unknown_tool: 10,
      syntax_error: 2,
      unknown_name: 1,
    });
  }, 120_000);

  test.each([
    ['dropped argument', 644],
    ['unknown tool', 361],
    ['result used before its call', 171],
    ['dangling reference', 171],
  ])(
    '%s: all %i mutants are caught',
    async (mutation, count) => {
      const missed = [];
      let made = 0;
      for (const { name, steps, tools } of graphs.filter(({ faults }) => !faults.length)) {
        for (const [mutant, finding] of steps.flatMap((step) => mutations[mutation](steps, step, tools))) {
          made++;
          if (!(await findingsOf({ steps: mutant, tools })).includes(finding))
            missed.push(`${name}: ${finding}`);
        }
      }
      expect({ made, missed }).toEqual({ made: count, missed: [] });
    },
    120_000,
  );
});
