import { toDataUrl } from './binary-data.js';

// What there is to copy of an object that is not plain data.

export const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** More bytes than this are a file, and not a list of numbers. */
const longestByteList = 1024;

/** The plainer value that an object stands for, or else the object. Bytes past `room` are left to be refused. */
export function plainer(value: object, room: number): unknown {
  const kind = kindOf(value);
  if (/^(Number|String|Boolean|BigInt)$/.test(kind)) return value.valueOf();
  if (kind === 'RegExp') return String(value);
  if (value instanceof Error) {
    // Its objects tend to be whole requests, with their headers.
    const details = Object.entries(value).filter(
      ([key, field]) => key !== 'stack' && field !== Object(field),
    );
    return { name: value.name, message: value.message, ...Object.fromEntries(details) };
  }
  if (!/^(ArrayBuffer|DataView|Uint8(Clamped)?Array)$/.test(kind)) return value;
  const { buffer = value as ArrayBuffer, byteOffset, byteLength } = value as Partial<DataView>;
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  return bytes.length > longestByteList && bytes.length < room ? toDataUrl(bytes) : bytes;
}

/** A Map, a Set, a typed array, `Headers` and so on. A class of the page's that also has fields goes by those. */
export const isCollection = (value: object): boolean =>
  Symbol.iterator in value && (kindOf(value) !== 'Object' || !Object.keys(value).length);

/** An element, a document or a window leads to the whole page. */
export const isOfPage = (value: object): boolean =>
  kindOf(value) !== 'Object' && ('nodeType' in value || 'window' in value);

/** An object's own fields, and then the getters of its class and of those that it extends. */
export function fieldNames(value: object): string[] {
  const names = Object.keys(value);
  const isOfClass = (holder: object | null): boolean => !!holder && !!Object.getPrototypeOf(holder);
  for (let holder = Object.getPrototypeOf(value); isOfClass(holder); holder = Object.getPrototypeOf(holder)) {
    for (const [name, { get }] of Object.entries(Object.getOwnPropertyDescriptors(holder)))
      if (get && !Object.hasOwn(value, name) && !names.includes(name)) names.push(name);
  }
  return names;
}

/** Whether a getter makes one more of the instances that hold it, as `money.negated` does. Reading on would never end. */
export function isDerived(
  owner: object,
  name: string,
  field: unknown,
  holders: { source: object }[],
): boolean {
  if (field !== Object(field) || Object.hasOwn(owner, name)) return false;
  const prototype = Object.getPrototypeOf(field);
  const isAnother = !!Object.getPrototypeOf(prototype ?? Object.prototype) && !Array.isArray(field);
  return (
    isAnother &&
    holders.some(({ source }) => Object.getPrototypeOf(source) === prototype) &&
    Reflect.get(owner, name) !== field
  );
}
