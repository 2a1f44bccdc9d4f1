const copies = new WeakMap<object, unknown>();

/** What an owner is given in place of the engine's data, which they may sort or change. Each value has one copy. */
export function ownCopy<Value>(value: Value): Value {
  if (typeof value !== 'object' || !value) return value;
  if (!copies.has(value)) copies.set(value, structuredClone(value));
  return copies.get(value) as Value;
}
