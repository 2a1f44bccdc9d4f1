/** The texts and numbers among a call's arguments, which tell it from others of its tool. */
export function listValues(args: unknown, longest: number): string {
  return valuesOf(args).join(' · ').slice(0, longest);
}

function valuesOf(value: unknown): (string | number)[] {
  if (typeof value === 'string' || typeof value === 'number') return [value];
  return value && typeof value === 'object' ? Object.values(value).flatMap(valuesOf) : [];
}
