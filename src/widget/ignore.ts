/** Tells the site's owner of a setting that the element can do without, and gives what stands in for it. */
export function ignore<Fallback>(reason: string, fallback: Fallback): Fallback {
  console.error(`<agent-chat>: ${reason}, so it is ignored.`);
  return fallback;
}
