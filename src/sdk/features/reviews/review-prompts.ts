import type { Figure } from '../../api/session-state.js';
import type { Json } from '../../base/json.js';
import type { Task } from '../../format/events.js';
import type { Run } from '../../kernel/fold/conversation.js';
import { callsOf } from '../../kernel/fold/queries.js';
import { reportCall } from '../../kernel/turn/prompt/reports.js';
import { filesText } from '../../kernel/turn/prompt/request.js';
import { shorten } from '../../kernel/turn/prompt/shorten.js';
import { isAccepted } from '../plans/steps.js';

/** The request, and each call of the run with what came of it. */
function evidence(run: Run, room: number): string {
  const calls = (run.threads.get(run.id)?.turns ?? [])
    .flatMap((turn) => callsOf(run, turn))
    .filter(({ kind }) => kind !== 'control');
  const share = Math.max(300, room / Math.max(1, calls.length));
  const brief = (value: Json): string => JSON.stringify(shorten(value, share));
  const lines = calls.flatMap((call) => {
    const heading = isAccepted(call)
      ? [`Plan: ${call.accepted.goal}`, `Script: ${brief(call.accepted.script?.source ?? call.args)}`]
      : [`Call: ${call.tool} ${brief(call.args)}`];
    const outcome = call.kind === 'sub-agent' ? { ...call, report: undefined } : call;
    return [...heading, `Result: ${reportCall(run, outcome, share)}`];
  });
  return [`Request: ${run.input}`, filesText(run, 4000), ...lines].filter(Boolean).join('\n');
}

// Each prompt ends with its own question and form. Shown a schema there, a small model sends the schema back.

export function criticTask(run: Run, room: number): Task {
  const properties = { feedback: { type: 'string' }, verdict: { enum: ['pass', 'fail'] } };
  return {
    role: 'critic',
    prompt: `${evidence(run, room)}\nAnswer: ${run.text}\n\nDoes the answer meet the request and agree with the results? Reply with only JSON: {"feedback": "<one sentence>", "verdict": "<pass or fail>"}`,
    output: { type: 'object', properties, required: ['feedback', 'verdict'] },
  };
}

export function verifierTask(run: Run, figures: Figure[], room: number): Task {
  const texts = [...new Set(figures.map(({ text }) => text))];
  return {
    role: 'verifier',
    prompt: `${evidence(run, room)}\nAnswer: ${run.text}\n\nWhich of the figures ${texts.map((text) => JSON.stringify(text)).join(' and ')} follow from the results? Reply with only JSON: {"supported": [<those that do, if any>]}`,
    output: {
      type: 'object',
      properties: { supported: { type: 'array', items: { type: ['string', 'number'] } } },
      required: ['supported'],
    },
  };
}

export function summariserTask(run: Run, room: number): Task {
  return {
    role: 'summariser',
    prompt: `${evidence(run, room)}\n\nFrom these results, tell the user what was found and what is still missing.`,
  };
}

export function answerRejected(feedback: string): string {
  return `A reviewer rejected that answer: ${feedback}\nMend it, with more tool calls if they are needed, and give the whole answer again. Do not mention the reviewer.`;
}
