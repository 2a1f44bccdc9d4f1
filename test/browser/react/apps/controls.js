import { useEffect, useState } from 'react';
import * as z from 'zod';

// Otherwise zod tries `eval`, which the pages' policy reports.
z.config({ jitless: true });

export const endpoint = '/api/agent';

/** State that a test changes with `change({ … })`, which resolves once that has rendered. */
export function useControls(first) {
  const [{ done, ...values }, set] = useState(first);
  useEffect(() => {
    window.change = (changes) => new Promise((done) => set((values) => ({ ...values, ...changes, done })));
    setTimeout(() => done?.());
  }, [done]);
  return values;
}

/** Adds an entry to `window.notes`, for a test to read. */
export function note(entry) {
  window.notes = [...(window.notes ?? []), entry];
}
