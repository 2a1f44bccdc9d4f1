import { acceptedCalls } from '../features/plans/steps.js';
import { isObject, type Json } from '../json.js';
import type { Call } from '../state/call.js';
import type { Run } from '../state/conversation.js';
import { notes } from '../state/notes.js';
import { stepsOfWorkflow } from '../state/queries.js';
import { wordsOfVisitor } from './session-history.js';

const isFromModel = (call: Call): boolean =>
  call.kind === 'sub-agent' || (call.kind === 'task' && !call.task?.output?.enum);

/** What a model wrote is no source. A workflow's result is one only if no model step gave it free content. */
export function sourcesIn(run: Run, runs: readonly Run[]): Json[] {
  const isSource = (call: Call): boolean =>
    call.kind === 'workflow'
      ? !stepsOfWorkflow(run, call).some(isFromModel)
      : (call.kind === 'tool' && call.warning?.code !== notes.alreadyDone.code) || call.kind === 'question';
  // Only the tool's own refusal counts among errors: others may quote the model's arguments.
  const said = ({ result = null, error }: Call): Json =>
    error?.code === 'tool_error' ? error.message : result;
  const calls = run.calls.all();
  const written = (from: Run): string =>
    JSON.stringify(
      from.calls
        .all()
        .filter(isFromModel)
        .map(({ result = null }) => result),
    );
  const scripts = (from: Run): string =>
    acceptedCalls(from)
      .map(({ accepted }) => accepted.script?.source)
      .join('\n');
  const computed = acceptedCalls(run).map(({ accepted: { script }, result = null }) => {
    // With `earlier`, it can copy from any script or model before it.
    const words = /\bearlier\s*\(/.test(script?.source ?? '')
      ? runs.map((from) => written(from) + scripts(from)).join('\n')
      : written(run) + script?.source;
    return withoutNumbersOf(words, result);
  });
  return [...wordsOfVisitor(run), ...calls.filter(isSource).map(said), ...computed];
}

const numeral = /\d+(?:[,_]\d{3})*(?:\.\d+)?(?:e\d+)?/g;

/** What a script returned, less the numbers that it may only have copied from a model's words, its own included. */
function withoutNumbersOf(words: string, result: Json): Json {
  const numberOf = (text: string): number => Number(text.replace(/[,_]/g, ''));
  const literals = new Set(
    (words.match(numeral) ?? []).flatMap((text) => [text, ...text.split(',')]).map(numberOf),
  );
  const clean = (value: Json): Json => {
    if (typeof value === 'number') return literals.has(Math.abs(value)) ? null : value;
    if (typeof value === 'string')
      return value.replace(numeral, (text) => (literals.has(numberOf(text)) ? ' ' : text));
    if (Array.isArray(value)) return value.map(clean);
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, item]) => [clean(key), clean(item)]))
      : value;
  };
  return clean(result);
}
