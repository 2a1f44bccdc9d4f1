import { expect } from 'vitest';
import { callsOf, lastResult, plan, planOf, revise, start } from '../../support.js';

export const object = (properties, required = []) => ({ type: 'object', properties, required });
export const listOf = (items) => ({ type: 'array', items });
export const [text, number] = [{ type: 'string' }, { type: 'number' }];

/** A call with literal arguments, for a script or a direct call. */
export const use = (tool, args = {}) => ({ tool, args });
const lineOf = (step) =>
  typeof step === 'string' ? step : `await ${step.tool}(${JSON.stringify(step.args)});`;
/** A script of such calls, and of lines as they are. */
export const planned = (...steps) => plan(...steps.map(lineOf));
export const revised = (...steps) => revise(...steps.map(lineOf));
export const direct = (...steps) => ({ calls: steps.map(({ tool, args }) => ({ name: tool, args })) });

/**
 * Plays replies against tools given as `{ name: declarations }`, which write unless they say otherwise.
 * Every later request is answered with "Done.". `ran` lists the calls that were executed.
 */
export async function open(declared, replies, options = {}) {
  const ran = [];
  const tools = Object.entries(declared).map(([name, { gives = () => 'ok', ...more }]) => ({
    name,
    description: `The ${name} tool.`,
    needsApproval: false,
    execute(args) {
      ran.push({ name, args });
      return gives(args);
    },
    ...more,
  }));
  const queue = [...replies];
  const opened = await start(() => queue.shift() ?? 'Done.', { tools, ...options });
  const events = [];
  opened.agent.on('plan-check', (event) => events.push(event));
  return { ...opened, ran, events, names: () => ran.map(({ name }) => name) };
}

export async function play(declared, replies, { says = 'Go', ...options } = {}) {
  const opened = await open(declared, replies, options);
  return { ...opened, run: await opened.session.send(says) };
}

export const errorCodes = ({ findings }) => [
  ...new Set(findings.filter(({ severity }) => severity === 'error').map(({ code }) => code)),
];

/** The bad plan is stopped for that one kind of fault, which the model is told; its twin runs to the end. */
export async function expectPlanPair({ tools, code, told, bad, good, options, goodOptions = options }) {
  const stopped = await play(tools, [planned(...bad)], options);
  expect(stopped.ran).toEqual([]);
  expect(stopped.events.map(errorCodes)).toEqual([[code]]);
  expect(lastResult(stopped.model).error).toContain(told);

  await expectToRun(tools, good ?? bad, goodOptions);
}

/** The same for a fault that only a batch's real arguments show: the script is accepted, and makes no write. */
export async function expectBatchPair({ tools, code, told, bad, good, options }) {
  const stopped = await play(tools, [planned(...bad)], options);
  expect(stopped.events.map(errorCodes)).toEqual([[]]);
  expect(stopped.names().filter((name) => tools[name].effect !== 'read')).toEqual([]);
  expect(planOf(stopped.session).scripts[0].error.code).toBe(code);
  expect(lastResult(stopped.model).error).toContain(told);
  await expectToRun(tools, good, options);
}

async function expectToRun(tools, steps, options) {
  const { events, session } = await play(tools, [planned(...steps)], options);
  expect(events.map(errorCodes)).toEqual([[]]);
  const { scripts, done, total } = planOf(session);
  expect([scripts[0].status, done]).toEqual(['succeeded', total]);
  expect(done).toBeGreaterThan(0);
}

/** The same for the direct calls of one reply, of which the first is the one refused. */
export async function expectDirectPair({ tools, code, bad, good, options, goodOptions = options }) {
  const stopped = await play(tools, [direct(...bad)], options);
  expect(stopped.ran).toEqual([]);
  expect(callsOf(stopped.session)[0].error.code).toBe(code);

  const twin = await play(tools, [direct(...(good ?? bad))], goodOptions);
  expect(twin.names()).toEqual((good ?? bad).map(({ tool }) => tool));
}
