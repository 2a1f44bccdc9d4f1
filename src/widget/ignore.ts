/** Logs an invalid setting that the element can do without, and returns the value to use instead. */
export function ignore<Fallback>(reason: string, fallback: Fallback): Fallback {
  console.error(`<agent-chat>: ${reason}, so it is ignored.`);
  return fallback;
}
