import type { Usage } from './session-state.js';

export const noUsage: Readonly<Usage> = { modelCalls: 0, toolCalls: 0, tokens: 0, durationMs: 0 };

export function addCost(a: Usage['cost'], b: Usage['cost']): Usage['cost'] {
  return a && b ? { amount: a.amount + b.amount, currency: b.currency } : (a ?? b);
}

/** Adds the parts of usage that are absent until a reply has them. */
export function addSpending(usage: Usage, { cost, cachedInputTokens }: Partial<Usage>): Usage {
  if (cost) usage.cost = addCost(usage.cost, cost);
  if (cachedInputTokens) usage.cachedInputTokens = cachedInputTokens + (usage.cachedInputTokens ?? 0);
  return usage;
}

export function addUsage(a: Usage, b: Usage): Usage {
  const sum = {
    modelCalls: a.modelCalls + b.modelCalls,
    toolCalls: a.toolCalls + b.toolCalls,
    tokens: a.tokens + b.tokens,
    durationMs: a.durationMs + b.durationMs,
  };
  return addSpending(addSpending(sum, a), b);
}
