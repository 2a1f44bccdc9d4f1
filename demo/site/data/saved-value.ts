/** The part of `localStorage` that the site uses. */
export type KeyValueStorage = Pick<Storage, 'getItem' | 'setItem'>;

export function memoryStorage(): KeyValueStorage {
  const items = new Map<string, string>();
  return { getItem: (key) => items.get(key) ?? null, setItem: (key, value) => void items.set(key, value) };
}

interface Parser<Value> {
  safeParse(value: unknown): { success: true; data: Value } | { success: false };
}

/** A JSON value in storage. Each read goes to storage, as another tab may have written to it. */
export function savedValue<Value>(
  storage: KeyValueStorage,
  name: string,
  schema: Parser<Value>,
  initial: Value,
) {
  const key = `sales-demo.${name}`;
  return {
    /** Gives `initial` in place of anything unreadable. */
    read(): Value {
      try {
        const parsed = schema.safeParse(JSON.parse(storage.getItem(key) ?? 'null'));
        return parsed.success ? parsed.data : initial;
      } catch {
        return initial;
      }
    },
    /** Throws if storage refuses. */
    write: (value: Value) => storage.setItem(key, JSON.stringify(value)),
  };
}
