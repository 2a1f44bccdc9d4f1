import fc from 'fast-check';

const step = fc.record({
  tool: fc.constantFrom(
    'read',
    'idempotent',
    'write',
    'write',
    'reconciled',
    'reconciled',
    'gated',
    'parallel',
    'outside',
    'flow',
  ),
  shape: fc.constantFrom('once', 'once', 'forEach', 'child', 'subAgent'),
  fault: fc.constantFrom('none', 'none', 'none', 'none', 'refuses', 'throwsBefore', 'throwsAfter'),
  optional: fc.boolean(),
  refersBack: fc.boolean(),
  ms: fc.integer({ min: 0, max: 40 }),
});

const scenario = fc.record({
  steps: fc.array(step, { minLength: 1, maxLength: 5 }),
  /** How the model asks for the same writes a second time. */
  asksAgain: fc.constantFrom('no', 'directly', 'inRevision', 'inBackground'),
  /** Without them it is a plain-HTTP page. */
  hasLocks: fc.boolean(),
  thawAfterMs: fc.integer({ min: 50, max: 1600 }),
  limits: fc.record({ modelCalls: fc.constantFrom(4, 20, 20), toolCalls: fc.constantFrom(4, 100, 100) }),
});

export const scenarios = (seed, numRuns) => fc.sample(scenario, { seed, numRuns });

const taskFor = (name, args) => ({ task: `Your step: ${JSON.stringify({ name, args })}` });

function planSteps({ steps }, prefix) {
  return steps.map(({ tool, shape, fault, optional, refersBack, ms }, index) => {
    const common = {
      id: `${prefix}${index}`,
      optional,
      after: refersBack && index ? [`${prefix}${index - 1}`] : [],
    };
    const args = { what: `${index}`, fault, ms };
    if (shape === 'child')
      return { ...common, instruction: JSON.stringify({ name: tool, args }), tools: [tool] };
    if (shape === 'subAgent') return { ...common, tool: 'helper', args: taskFor(tool, args) };
    if (shape === 'once') return { ...common, tool, args };
    return { ...common, tool, forEach: ['a', 'b'], args: { ...args, what: `${index}{{item}}` } };
  });
}

/** A scripted model whose reply depends only on the request, so that a repeated request gets the same one. */
export function scriptFor(scenario) {
  return ({ messages }) => {
    const opening = messages.findLast(({ role }) => role === 'user').content;
    const replies = messages.filter(({ role }) => role === 'assistant').length;
    const task = /Your step: (.*)/.exec(opening)?.[1];
    if (task) return replies ? 'Step done.' : { calls: [JSON.parse(task)] };
    if (opening.startsWith('Second')) return 'Second answer.';
    if (!replies) return { plan: { goal: 'Goal', steps: planSteps(scenario, 's') } };
    if (replies > 1 || scenario.asksAgain === 'no') return 'Answer.';
    if (scenario.asksAgain === 'inRevision') return { revise: { steps: planSteps(scenario, 'r') } };
    const once = planSteps(scenario, 's').filter(({ tool, forEach }) => tool && !forEach);
    const ask = ({ tool, args }) =>
      scenario.asksAgain === 'directly'
        ? { name: tool, args }
        : { name: 'background', args: tool === 'helper' ? args : taskFor(tool, args) };
    return { text: 'Again.', calls: once.map(ask) };
  };
}
