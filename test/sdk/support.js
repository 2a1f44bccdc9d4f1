import { createAgent, memoryJournal } from 'agent-chat';
import { scriptedModel } from 'agent-chat/testing';
import { expect, onTestFinished } from 'vitest';

/** Short enough for tests that wait them out. */
export const quickRecovery = { toolWaitMs: 50, takeoverMs: 20, backoffMs: 2 };

let agents = 0;

/** Opens an agent on a scripted model. `reopen` is a reload: a new agent on the same journal. */
export async function start(script, options = {}) {
  const model = scriptedModel(script);
  const shared = { model, name: `test-${++agents}`, journal: memoryJournal(), ...options };
  const open = async (changes = {}) => {
    const recovery = { ...quickRecovery, ...options.recovery, ...changes.recovery };
    const agent = createAgent({ ...shared, ...changes, recovery });
    onTestFinished(() => agent.close());
    const reopen = (changes) => {
      agent.close();
      return open(changes);
    };
    return { agent, session: await agent.session(), model, journal: shared.journal, reopen, openTab: open };
  };
  return open();
}

/** A tool that takes any object, asks for no approval, and records the arguments of its calls in `calls`. */
export function tool(name, effect, execute = () => 'ok', more = {}) {
  const calls = [];
  const keys = [];
  return {
    name,
    description: `The ${name} tool.`,
    effect,
    needsApproval: false,
    calls,
    keys,
    execute(args, context) {
      calls.push(args);
      keys.push(context.idempotencyKey);
      return execute(args, context);
    },
    ...more,
  };
}

/** Waits until a `tool` has been called this many times. */
export const called = ({ calls }, times = 1) =>
  expect.poll(() => calls.length, { interval: 2, timeout: 10_000 }).toBe(times);

export const call = (name, args = {}) => ({ calls: [{ name, args }] });
/** A script, from its lines. */
export const plan = (...lines) => ({ plan: { goal: 'The goal', script: lines.join('\n') } });
export const revise = (...lines) => ({ revise: { script: lines.join('\n') } });
export const never = () => new Promise(() => {});
export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export function deferred() {
  const result = {};
  result.promise = new Promise((resolve, reject) => Object.assign(result, { resolve, reject }));
  return result;
}

/** Resolves to the first truthy value that `pick` finds in the session's state. */
export function when(session, pick) {
  return new Promise((resolve) => {
    const check = () => {
      const value = pick(session.state);
      if (value) {
        unsubscribe();
        resolve(value);
      }
    };
    const unsubscribe = session.subscribe(check);
    check();
  });
}

export const pending = (session, kind = 'approval') =>
  when(session, (state) => state.pending.find((item) => item.kind === kind));

/** The tool results that a request carries, parsed. */
export function results(request) {
  const messages = request.messages.filter(({ role }) => role === 'tool');
  return messages.map(({ content }) => JSON.parse(content.split('\n\n<status>')[0]));
}

export const lastResult = (model) => results(model.requests.at(-1)).at(-1);
const lastParts = (session) => session.state.runs.at(-1).parts;
export const planOf = (session) => lastParts(session).findLast(({ kind }) => kind === 'plan')?.plan;
export const callsOf = (session) => lastParts(session).flatMap((part) => part.call ?? []);
export const statuses = (session) => planOf(session).steps.map(({ status }) => status);
