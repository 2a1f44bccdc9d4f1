import type { Settings } from '../../api/settings.js';
import { AgentError, messageOf } from '../../base/errors.js';
import type { Json } from '../../base/json.js';
import type { SessionLog } from '../../journal/session-log.js';
import { toJson } from '../../tools/to-json.js';
import { findRun } from '../fold/queries.js';
import { askOwner } from '../gate/validate-call.js';
import type { SessionRuntime } from '../loop/runtime.js';
import { shorten } from './prompt/shorten.js';

const ask = ({ context }: Settings): unknown => (typeof context === 'function' ? context() : context);

export async function readPageContext(settings: Settings, signal: AbortSignal): Promise<Json> {
  try {
    return toJson(await askOwner({ settings: () => settings, signal }, () => ask(settings))).value;
  } catch (error) {
    throw new AgentError('context_failed', `The page's context function failed: ${messageOf(error)}`);
  }
}

/** By log and run, the contexts that the page has yet to give. */
const awaited = new WeakMap<SessionLog, Map<string, Promise<unknown>>>();

/**
 * The context at the moment of Send, as much of it as a model is shown. The message does not wait for one that
 * is async, which follows it in a record of its own. An error is left for the model call to meet.
 */
export function captureContext(
  { log, settings }: SessionRuntime,
  run: string,
  signal: AbortSignal,
): Json | undefined {
  const copy = (value: unknown): Json => shorten(toJson(value).value, settings().historyTokens);
  try {
    const given = ask(settings());
    if (typeof Object(given).then !== 'function') return given == null ? undefined : copy(given);
    const runs = awaited.get(log) ?? new Map<string, Promise<unknown>>();
    const stored = askOwner({ settings, signal }, () => given).then((value) => {
      const read = { type: 'context-read', run, context: copy(value) } as const;
      return log.commitFact((state) =>
        findRun(state, run) && findRun(state, run)?.context === undefined ? [read] : [],
      );
    });
    const settled = stored.catch(() => {}).finally(() => runs.delete(run));
    awaited.set(log, runs.set(run, settled));
  } catch {}
  return undefined;
}

export function contextAtSend(log: SessionLog, run: string): Promise<unknown> | undefined {
  return awaited.get(log)?.get(run);
}
