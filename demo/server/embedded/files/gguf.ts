// Writes the parts of GGUF version 3 that a Llama-shaped model needs.

export type Value =
  string | boolean | string[] | { uint32: number } | { float32: number } | { int32s: number[] };

export interface TensorInfo {
  name: string;
  /** Outermost first, as in safetensors. */
  shape: number[];
  /** How a matrix is stored. Default: `Q8_0`. A vector is always stored in full. */
  quantization?: Quantization;
}

/** Both keep each run of 32 values as one half-precision scale and 32 small integers, of 8 or 4 bits. */
export type Quantization = 'Q8_0' | 'Q4_0';

const valueTypes = { uint32: 4, int32: 5, float32: 6, boolean: 7, string: 8, array: 9 };
const alignment = 32;
const blockValues = 32;
const float32Type = 0;
const quantizations = {
  Q8_0: { type: 8, blockBytes: 2 + blockValues, encodeBlock: encodeEightBits },
  Q4_0: { type: 2, blockBytes: 2 + blockValues / 2, encodeBlock: encodeFourBits },
};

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

const formatOf = ({ shape, quantization = 'Q8_0' }: Omit<TensorInfo, 'name'>) =>
  shape.length > 1 ? quantizations[quantization] : undefined;

function storedBytes(tensor: Omit<TensorInfo, 'name'>): number {
  const count = tensor.shape.reduce((product, length) => product * length, 1);
  const format = formatOf(tensor);
  return aligned(format ? (count / blockValues) * format.blockBytes : count * 4);
}

/** Everything before the tensors' data, which must follow in the same order. */
export function encodeHeader(metadata: Record<string, Value>, tensors: TensorInfo[]): Buffer {
  const entries = Object.entries(metadata);
  const parts: Buffer[] = [Buffer.from('GGUF'), uint32(3), uint64(tensors.length), uint64(entries.length)];
  for (const [key, value] of entries) parts.push(text(key), ...encodeValue(value));
  let offset = 0;
  for (const tensor of tensors) {
    const { name, shape } = tensor;
    const type = formatOf(tensor)?.type ?? float32Type;
    parts.push(
      text(name),
      uint32(shape.length),
      ...shape.toReversed().map(uint64),
      uint32(type),
      uint64(offset),
    );
    offset += storedBytes(tensor);
  }
  const header = Buffer.concat(parts);
  return Buffer.concat([header], aligned(header.length));
}

export function encodeTensor(values: Float32Array, tensor: Omit<TensorInfo, 'name'>): Buffer {
  const stored = Buffer.alloc(storedBytes(tensor));
  const format = formatOf(tensor);
  if (!format) {
    stored.set(new Uint8Array(values.buffer, values.byteOffset, values.byteLength));
    return stored;
  }
  for (let start = 0, at = 0; start < values.length; start += blockValues, at += format.blockBytes) {
    stored.writeUInt16LE(halfPrecision(format.encodeBlock(values, start, stored, at + 2)), at);
  }
  return stored;
}

/** The block's value that is furthest from zero, with its sign. */
function extremeOf(values: Float32Array, start: number): number {
  let extreme = 0;
  for (let i = start; i < start + blockValues; i++) {
    if (Math.abs(values[i] as number) > Math.abs(extreme)) extreme = values[i] as number;
  }
  return extreme;
}

/** Writes the block at `start` as signed bytes, and returns its scale. */
function encodeEightBits(values: Float32Array, start: number, stored: Buffer, at: number): number {
  const scale = Math.abs(extremeOf(values, start)) / 127;
  const factor = scale && 1 / scale;
  for (let i = 0; i < blockValues; i++) {
    stored[at + i] = Math.floor((values[start + i] as number) * factor + 0.5);
  }
  return scale;
}

/**
 * Writes the block at `start` as levels from -8 to 7, each plus 8, and returns the scale that fits them best.
 * The first 16 go in the bytes' low halves. The extreme takes -8, the level that has no opposite.
 */
function encodeFourBits(values: Float32Array, start: number, stored: Buffer, at: number): number {
  const extreme = extremeOf(values, start);
  const factor = extreme && -8 / extreme;
  let products = 0;
  let squares = 0;
  for (let i = 0; i < blockValues; i++) {
    const value = values[start + i] as number;
    const level = Math.min(15, (value * factor + 8.5) | 0) - 8;
    products += value * level;
    squares += level * level;
    (stored[at + (i & 15)] as number) |= (level + 8) << (i < 16 ? 0 : 4);
  }
  return squares && products / squares;
}

/** The IEEE 754 half-precision bits of a number within ±65,504. A mantissa that rounds up carries over. */
function halfPrecision(value: number): number {
  const size = Math.abs(value);
  const exponent = Math.max(-14, Math.floor(Math.log2(size)));
  return (value < 0 ? 0x8000 : 0) + (exponent + 14) * 1024 + Math.round(size * 2 ** (10 - exponent));
}
