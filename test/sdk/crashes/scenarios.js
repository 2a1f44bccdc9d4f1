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
    'job',
  ),
  shape: fc.constantFrom('once', 'once', 'loop', 'map', 'chain', 'helper', 'branch', 'askModel', 'subAgent'),
  fault: fc.constantFrom(...Array(5).fill('none'), 'refuses', 'refuses', 'throwsBefore', 'throwsAfter'),
  /** A `catch` around it makes a write of its own. */
  isCaught: fc.boolean(),
  /** The script looks at its result, which ends the batch. */
  isInspected: fc.boolean(),
  ms: fc.integer({ min: 0, max: 40 }),
});

const scenario = fc.record({
  steps: fc.array(step, { minLength: 1, maxLength: 3 }),
  /** How the model asks for the same writes a second time. `recomputed` is a revision whose amounts have changed. */
  asksAgain: fc.constantFrom('no', 'directly', 'inRevision', 'inNewPlan', 'recomputed', 'inBackground'),
  /** Without them it is a plain-HTTP page. */
  hasLocks: fc.boolean(),
  thawAfterMs: fc.integer({ min: 50, max: 1600 }),
  /** Picks among the forms of an accident. */
  variant: fc.nat(11),
  /** How many replies of the approver's `send` are lost, and how many cancels fail before one gets through. */
  lostReplies: fc.constantFrom(0, 0, 1, 5),
  failedCancels: fc.constantFrom(0, 0, 2),
  /** Stop cuts a request off before its reply. */
  abortsRequests: fc.boolean(),
  /** The visitor takes back every request to the approver. */
  withdraws: fc.constantFrom(false, false, true),
  limits: fc.record({ modelCalls: fc.constantFrom(4, 20, 20), toolCalls: fc.constantFrom(5, 100, 100) }),
});

export const scenarios = (seed, numRuns) => fc.sample(scenario, { seed, numRuns, unbiased: true });

/** The code of each shape. Every call has its own `what`, by which the outside world knows a repeat. */
const shapes = {
  once: ({ tool, args }) => `last = await ${tool}(${args()});`,
  loop: ({ tool, args }) => `for (const item of ['a', 'b']) last = await ${tool}(${args('item')});`,
  map: ({ tool, args }) => `last = await Promise.all(['a', 'b'].map((item) => ${tool}(${args('item')})));`,
  chain: ({ tool, args }) =>
    `for (let left = 'ba', from = ''; left; left = left.slice(0, -1))
       last = from = await ${tool}({ ...${args('left.at(-1)')}, from });`,
  helper: ({ tool, args }) =>
    `async function one(item) { return ${tool}(${args('item')}); }
     await one('a');
     last = await one('b');`,
  branch: ({ tool, args }) =>
    `if (stock < 0) await write({ what: 'wrong branch', ms: 0 });
     else last = await ${tool}(${args()});`,
  askModel: ({ tool, args }) =>
    `last = await askModel({ task: taskFor('${tool}', ${args()}), tools: ['${tool}'] });`,
  subAgent: ({ tool, args }) => `last = await helper({ task: taskFor('${tool}', ${args()}) });`,
};

function scriptOf({ steps, asksAgain }) {
  const amount = asksAgain === 'recomputed' ? ', amount: stock' : '';
  const blocks = steps.map(({ tool, shape, fault, isCaught, isInspected, ms }, index) => {
    const args = (item = "''") => `{ what: '${index}' + ${item}, fault: '${fault}', ms: ${ms}${amount} }`;
    const code = `${shapes[shape]({ tool, args })}${isInspected ? "\nif (JSON.stringify(last) === 'never') return;" : ''}`;
    return `{\n${isCaught ? `try {\n${code}\n} catch { await write({ what: 'caught ${index}', ms: 0 }); }` : code}\n}`;
  });
  return [
    "const taskFor = (name, args) => ['Call', JSON.stringify({ name, args })].join(' this: ');",
    // It differs each time that it is read.
    'const stock = await count({});',
    'let last;',
    ...blocks,
    'return stock;',
  ].join('\n');
}

/** What a script that ran to its end has certainly done. A model may carry on past a failure, and so may a `catch`. */
export function certainEffects({ steps }) {
  return steps.flatMap(({ tool, shape, isCaught }, index) => {
    if (isCaught || ['read', 'idempotent'].includes(tool) || ['askModel', 'subAgent'].includes(shape))
      return [];
    const whats = ['once', 'branch'].includes(shape) ? [`${index}`] : [`${index}a`, `${index}b`];
    return tool === 'flow' ? whats.flatMap((what) => [`${what} first`, `${what} second`]) : whats;
  });
}

/** The calls of the script's single steps, as the model would make them itself. */
function callsAgain({ steps, asksAgain }, tools) {
  return steps.flatMap(({ tool, shape, fault, ms }, index) => {
    if (!['once', 'branch', 'subAgent'].includes(shape)) return [];
    // After a deploy, it calls the tool as it is now offered.
    const offered = tools.find(({ function: { name } }) => name.replace('Renamed', '') === tool).function;
    const added = offered.parameters.required ? { why: 'Asked' } : {};
    const call = { name: offered.name, args: { what: `${index}`, fault, ms, ...added } };
    const args = { task: `Call this: ${JSON.stringify(call)}` };
    if (asksAgain === 'inBackground') return { name: 'background', args };
    return shape === 'subAgent' ? { name: 'helper', args } : call;
  });
}

/** A scripted model whose reply depends only on the request, so that a repeated request gets the same one. */
export function repliesFor(scenario) {
  const script = scriptOf(scenario);
  const again = {
    no: 'Answer.',
    inRevision: { revise: { script } },
    recomputed: { revise: { script } },
    inNewPlan: { plan: { script } },
  };
  const taskIn = (content) => /Call this: (\{"name".*?\}\})/.exec(content)?.[1];
  return ({ messages, tools }) => {
    const isOpening = ({ role, content }) =>
      role === 'user' && (/^(First|Second)/.test(content) || taskIn(content));
    const [{ content: opening }, ...since] = messages.slice(messages.findLastIndex(isOpening));
    const replies = since.filter(({ role }) => role === 'assistant').length;
    if (opening.startsWith('Second')) return 'Second answer.';
    if (!opening.startsWith('First'))
      return replies ? 'Step done.' : { calls: [JSON.parse(taskIn(opening))] };
    if (!replies) return { plan: { goal: 'Goal', script } };
    if (replies > 1) return 'Answer.';
    const scriptFits = !tools.some(
      ({ function: { name, parameters } }) => /Renamed/.test(name) || parameters.required?.includes('why'),
    );
    return (
      ((scriptFits || scenario.asksAgain === 'recomputed') && again[scenario.asksAgain]) || {
        text: 'Again.',
        calls: callsAgain(scenario, tools),
      }
    );
  };
}
