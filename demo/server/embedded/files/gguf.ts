// Writes the parts of GGUF version 3 that a Llama-shaped model needs.

export type Value =
  string | boolean | string[] | { uint32: number } | { float32: number } | { int32s: number[] };

export interface TensorInfo {
  name: string;
  /** Outermost first, as in safetensors. */
  shape: number[];
}

const valueTypes = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const tensorTypes = { float32: 0, q8: 8 };
const alignment = 32;
const blockValues = 32;
const blockBytes = 2 + blockValues;

const uint32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer);
const uint64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer);
const text = (value: string) => Buffer.concat([uint64(Buffer.byteLength(value)), Buffer.from(value)]);

function encodeValue(value: Value): Buffer[] {
  const array = (type: number, length: number) => [uint32(valueTypes.array), uint32(type), uint64(length)];
  if (typeof value === 'string') return [uint32(valueTypes.string), text(value)];
  if (typeof value === 'boolean') return [uint32(valueTypes.boolean), Buffer.of(Number(value))];
  if (Array.isArray(value))
    return [...array(valueTypes.string, value.length), Buffer.concat(value.map(text))];
  if ('uint32' in value) return [uint32(valueTypes.uint32), uint32(value.uint32)];
  if ('float32' in value)
    return [uint32(valueTypes.float32), Buffer.from(Float32Array.of(value.float32).buffer)];
  return [...array(valueTypes.int32, value.int32s.length), Buffer.from(Int32Array.from(value.int32s).buffer)];
}

const aligned = (bytes: number) => Math.ceil(bytes / alignment) * alignment;

/** Matrices are stored as Q8_0, and vectors in full. */
const isQuantized = (shape: number[]) => shape.length > 1;

function storedBytes(shape: number[]): number {
  const count = shape.reduce((product, length) => product * length, 1);
  return aligned(isQuantized(shape) ? (count / blockValues) * blockBytes : count * 4);
}

/** Everything before the tensors' data, which must follow in the same order. */
export function encodeHeader(metadata: Record<string, Value>, tensors: TensorInfo[]): Buffer {
  const entries = Object.entries(metadata);
  const parts: Buffer[] = [Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) parts.push(text(key), ...encodeValue(value));
  let offset = 0;
  for (const { name, shape } of tensors) {
    const type = isQuantized(shape) ? tensorTypes.q8 : tensorTypes.float32;
    parts.push(
      text(name),
      uint32(shape.length),
      ...shape.toReversed().map(uint64),
      uint32(type),
      uint64(offset),
    );
    offset += storedBytes(shape);
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header], aligned(header.length));
}

/** Q8_0 keeps each run of 32 values as one half-precision scale and 32 signed bytes. */
export function encodeTensor(values: Float32Array, shape: number[]): Buffer {
  const stored = Buffer.alloc(storedBytes(shape));
  if (!isQuantized(shape)) {
    stored.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    return stored;
  }
  for (let start = 0, at = 0; start < values.length; start += blockValues, at += blockBytes) {
    let largest = 0;
    for (let i = 0; i < blockValues; i++) largest = Math.max(largest, Math.abs(values[start + i] as number));
    stored.writeUInt16LE(halfPrecision(largest / 127), at);
    const factor = largest === 0 ? 0 : 127 / largest;
    for (let i = 0; i < blockValues; i++) {
      stored[at + 2 + i] = Math.floor((values[start + i] as number) * factor + 0.5);
    }
  }
  return stored;
}

/** The IEEE 754 half-precision bits of a number from 0 to 65,504. A mantissa that rounds up carries over. */
function halfPrecision(value: number): number {
  const exponent = Math.max(-14, Math.floor(Math.log2(value)));
  return (exponent + 14) * 1024 + Math.round(value * 2 ** (10 - exponent));
}
