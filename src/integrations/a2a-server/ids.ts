import { createHash, randomBytes } from 'node:crypto';

/** The same parts always give the same id, which is how a repeated message finds its task. */
export const derivedId = (...parts: string[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('hex').slice(0, 32);

export const secretId = (): string => randomBytes(16).toString('hex');

/** Nothing else that a caller sends is ever handed to the journal as an id. */
export const isContextId = (id: string): boolean => /^[0-9a-f]{32}$/.test(id);

export const taskIdOf = (contextId: string, runId: string): string => `${contextId}-${runId}`;

export function splitTaskId(taskId: string): { contextId: string; runId: string } {
  const [, contextId = '', runId = ''] = /^(\w+)-(\w+)$/.exec(taskId) ?? [];
  return { contextId, runId };
}
