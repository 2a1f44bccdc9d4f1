import { traceSession } from 'agent-chat/inspector';

export const all = (span) => [span, ...span.children.flatMap(all)];
export const lastRun = async (session) => traceSession(await session.export()).runs.at(-1);

/** A tree as indented lines. */
export const outline = (span, indent = '') =>
  span.children.flatMap((child) => [
    `${indent}${child.kind === child.name ? '' : `${child.kind} `}${child.name} ${child.status}`,
    ...outline(child, `${indent}  `),
  ]);

/** The part of a run's usage that a trace must agree with. */
export const spent = ({ usage: { modelCalls, toolCalls, tokens, cost } }) => ({
  modelCalls,
  toolCalls,
  tokens,
  cost: cost?.amount.toFixed(9),
});

export const prices = { currency: 'EUR', models: { default: { input: 2, output: 10 } } };

/** Makes a scripted model report what a provider does: its own name, and the split of its tokens. */
export const reporting = (model, more) => ({
  async *stream(request, signal) {
    yield* model.stream(request, signal);
    const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120, ...more };
    yield { model: 'scripted-1', choices: [], usage };
  },
});
