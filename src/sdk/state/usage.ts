import type { Usage } from './session-state.js';

export const noUsage: Readonly<Usage> = { modelCalls: 0, toolCalls: 0, tokens: 0, durationMs: 0 };

export function addCost(a: Usage['cost'], b: Usage['cost']): Usage['cost'] {
  return a && b ? { amount: a.amount + b.amount, currency: b.currency } : (a ?? b);
}

export function addUsage(a: Usage, b: Usage): Usage {
  const cost = addCost(a.cost, b.cost);
  return {
    modelCalls: a.modelCalls + b.modelCalls,
    toolCalls: a.toolCalls + b.toolCalls,
    tokens: a.tokens + b.tokens,
    durationMs: a.durationMs + b.durationMs,
    ...(cost && { cost }),
  };
}
