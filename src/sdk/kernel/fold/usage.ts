import type { Usage } from '../../api/session-state.js';

export const noUsage: Readonly<Usage> = { modelCalls: 0, toolCalls: 0, tokens: 0, durationMs: 0 };

type Spending = Pick<Usage, 'cost' | 'cachedInputTokens'>;

/** Adds the parts of usage that are absent until a reply has them. */
export function addSpending<Sum extends Spending>(usage: Sum, { cost, cachedInputTokens }: Spending): Sum {
  if (cost) usage.cost = { amount: (usage.cost?.amount ?? 0) + cost.amount, currency: cost.currency };
  if (cachedInputTokens) usage.cachedInputTokens = cachedInputTokens + (usage.cachedInputTokens ?? 0);
  return usage;
}

export function addUsage(a: Usage, b: Usage): Usage {
  const sum: Usage = {
    modelCalls: a.modelCalls + b.modelCalls,
    toolCalls: a.toolCalls + b.toolCalls,
    tokens: a.tokens + b.tokens,
    durationMs: a.durationMs + b.durationMs,
  };
  return addSpending(addSpending(sum, a), b);
}
