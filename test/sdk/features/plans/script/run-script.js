import { execute } from '../../../../../src/sdk/features/plans/script/execute.ts';
import { readScript } from '../../../../../src/sdk/features/plans/script/read-script.ts';

const kinds = {
  get: 'read',
  list: 'read',
  askModel: 'costly-read',
  write: 'write',
  open: 'closing-write',
  askUser: 'question',
};
const echo = (argument = null) => argument;

/** A host with the tools `get`, `list`, `write` and `open`. Each gives back its argument unless `tools` has it. */
export function startScript(source, { tools = {}, fields, ...settings } = {}) {
  const { script, problems } = readScript(source, Object.keys(kinds));
  if (problems) throw new Error(problems[0].message);
  const answers = new Map();
  const keyOf = ({ path, site, args }) => JSON.stringify([path, site, args]);
  const nameOf = (call) => script.sites[call.site].name;
  const counts = { asked: 0 };
  const host = {
    kinds: script.sites.map(({ name }) => kinds[name]),
    answer(call) {
      counts.asked++;
      return answers.get(keyOf(call));
    },
    load: async (builtIn, name) => tools[builtIn](name),
    calendar: { today: '2026-03-10' },
    now: Date.UTC(2026, 2, 10, 3),
    timeZone: 'America/New_York',
    locale: 'en-US',
    seed: 'seed',
    maxCalls: 1000,
    loadRegexEngine: async () => (await import('re2js')).RE2JS,
    signal: new AbortController().signal,
    ...settings,
  };
  /** Records a call's outcome, and gives false if it failed. */
  function make(call) {
    try {
      answers.set(keyOf(call), { kind: 'value', value: (tools[nameOf(call)] ?? echo)(...call.args), fields });
      return true;
    } catch (error) {
      answers.set(keyOf(call), { kind: 'failure', code: 'tool_error', message: error.message });
      return false;
    }
  }
  return { execution: execute(script, host), again: () => execute(script, host), make, nameOf, counts };
}

/** Runs to the end. `batches` shows each call as `get(1)`, with a `?` if it is ahead. `reloads` starts afresh for each batch. */
export async function runScript(source, { reloads = false, ...options } = {}) {
  const { execution, again, make, nameOf, counts } = startScript(source, options);
  const batches = [];
  const calls = [];
  for (;;) {
    const progress = await (reloads ? again() : execution).next();
    if (progress.kind !== 'batch') return { ...progress, batches, calls, asked: counts.asked };
    calls.push(...progress.calls);
    batches.push(
      progress.calls
        .map((call) => `${nameOf(call)}(${JSON.stringify(call.args).slice(1, -1)})${call.isAhead ? '?' : ''}`)
        .join(' ') + (progress.readsInLoop ? ' readsInLoop' : ''),
    );
    for (const call of progress.calls) if (!make(call) && nameOf(call) === 'write') break;
  }
}

export const failing =
  (...bad) =>
  (argument) => {
    if (bad.includes(argument)) throw new Error(`No ${argument}`);
    return argument;
  };
