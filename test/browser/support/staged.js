/**
 * Gives the element an agent whose session holds these runs and pending items, for states that are hard
 * to reach by script. Calling it again changes the state of that session.
 */
export function stage(chat, runs, pending = []) {
  const usage = { modelCalls: 1, toolCalls: 0, tokens: 0, durationMs: 0 };
  const blank = { input: 'Hello', status: 'completed', text: '', createdAt: 0, parts: [], usage };
  const whole = runs.map((run, index) => ({ id: `r${index + 1}`, ...blank, ...run }));
  const items = pending.map((item) => ('items' in item ? { alsoStops: [], ...item } : item));
  return chat.element.evaluate(
    (element, state) => {
      const listeners = new Set();
      const subscribe = (listener) => {
        listeners.add(listener);
        return () => listeners.delete(listener);
      };
      if (!window.staged) {
        window.staged = { id: state.id, state, subscribe, listeners };
        element.agent = {
          scope: 'staged',
          sessions: async () => [],
          session: async () => window.staged,
          on: () => () => {},
          registerTool: () => () => {},
        };
      }
      window.staged.state = state;
      for (const listener of window.staged.listeners) listener(state);
    },
    { id: 'staged', title: '', runs: whole, currentRunId: whole.at(-1)?.id, pending: items },
  );
}

/** An answer in which each «figure» is unverified. */
export function answerWith(marked) {
  const unverifiedFigures = [];
  let text = '';
  marked.split(/[«»]/).forEach((piece, index) => {
    if (index % 2)
      unverifiedFigures.push({ text: piece, start: text.length, end: text.length + piece.length });
    text += piece;
  });
  return { text, unverifiedFigures };
}
