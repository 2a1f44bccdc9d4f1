import type { EventOf, NewCall, RunEvent } from '../../../sdk/format/events.js';
import type { Call, Question } from '../../../sdk/kernel/fold/call.js';
import type { Span, SpanUsage } from './span.js';

export function newCalls(event: RunEvent): NewCall[] {
  if (event.type === 'call-added') return [event.added];
  return 'calls' in event && event.type !== 'background-reported' ? event.calls : [];
}

export function repliedFields(event: EventOf<'model-replied'>, usage: SpanUsage): Partial<Span> {
  const { tokens, outputTokens, text, reasoning, alias = 'model', model, finish } = event;
  const isSplit = outputTokens !== undefined && outputTokens <= tokens;
  const calls = event.calls.map(({ id, tool, args }) => ({ id, tool, args }));
  return {
    status: 'succeeded',
    name: alias,
    title: [...new Set(calls.map(({ tool }) => tool))].slice(0, 10).join(', ') || 'answer',
    model,
    finishReason: finish,
    output: { ...(reasoning && { reasoning }), ...(text && { text }), ...(calls.length > 0 && { calls }) },
    usage: { ...usage, tokens, ...(isSplit && { inputTokens: tokens - outputTokens, outputTokens }) },
  };
}

export function askedFields({
  kind,
  title,
  args,
  items = [],
}: Question): Pick<Span, 'name' | 'title' | 'input'> {
  const batch = items.map((item) => ({ title: item.title ?? title, args: item.args }));
  const titles = [...new Set(batch.map((item) => item.title))].join(', ') || title;
  return {
    name: kind,
    title: kind === 'plan-review' ? 'Plan review' : `${waitTitles[kind]}: ${titles}`,
    input: batch.length > 1 ? batch : args,
  };
}

export function answeredFields({ choice, reason, remove }: EventOf<'answered'>): Partial<Span> {
  return {
    status: ['deny', 'withdraw', 'expire', 'change'].includes(choice) ? 'denied' : 'succeeded',
    output: choice === 'answer' ? reason : { choice, ...(reason && { reason }), ...(remove && { remove }) },
  };
}

const waitTitles = {
  approval: 'Approval',
  'outside-approval': 'Outside approval',
  'unknown-outcome': 'Did it happen',
  question: 'Question',
};

/** By its code alone: a warning's message may quote the result. */
export function warningNote(warning: Call['warning']): string | undefined {
  return warning && `It came with the warning ${warning.code}.`;
}
