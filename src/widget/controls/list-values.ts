/** The texts and numbers among a call's arguments, which tell it from others of its tool. */
export function listValues(args: unknown, longest: number): string {
  let list = '';
  for (const value of valuesOf(args)) {
    list += list ? ` · ${value}` : value;
    if (list.length >= longest) break;
  }
  return list.slice(0, longest);
}

function* valuesOf(value: unknown): Generator<string | number> {
  if (typeof value === 'string' || typeof value === 'number') yield value;
  else if (value && typeof value === 'object')
    for (const inner of Object.values(value)) yield* valuesOf(inner);
}
