/** Which session and run a model request is for, as in the inspector's trace. */
export interface RunIds {
  sessionId: string;
  runId: string;
}

const headerNames = [
  ['sessionId', 'agent-chat-session'],
  ['runId', 'agent-chat-run'],
] as const;

/** The form of every id that the SDK makes or takes. An imported file or a request may hold any other text. */
const isId = (id: string): boolean => /^[A-Za-z0-9]{1,64}$/.test(id);

/** Adds the ids to a request for the proxy. */
export function writeRunIds(headers: Headers, ids: RunIds): void {
  for (const [field, name] of headerNames) if (isId(ids[field])) headers.set(name, ids[field]);
}

/** The ids that a request names. They serve only the log, so a malformed one is left out and fails nothing. */
export function readRunIds(headers: Headers): Partial<RunIds> {
  const given = headerNames.map(([field, name]) => [field, headers.get(name) ?? ''] as const);
  return Object.fromEntries(given.filter(([, id]) => isId(id)));
}
