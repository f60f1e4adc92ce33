/** A TensorProto, as `tf.io.serialize_tensor` writes it and `tf.io.parse_tensor` reads it. */
import { FLOATS, INT64S, readValues } from "./decode-example.js";
import { bytesOf, DELIMITED, field, malformed, tag, VARINT, varints, WireReader } from "./wire.js";

/** Values are row-major. An empty shape is a scalar's. */
export interface Tensor {
  shape: readonly number[];
  values: Float32Array | BigInt64Array;
}

const FLOAT32 = 1;
const INT64 = 9;
const FIELDS = { dtype: 1, shape: 2, content: 4, floats: 5, int64s: 10 };

function countOf(shape: readonly number[]): number {
  return shape.reduce((product, size) => product * size, 1);
}

/** The shape defaults to a vector's. */
export function encodeTensor(values: Tensor["values"], shape: readonly number[] = [values.length]): Buffer {
  if (countOf(shape) !== values.length) throw new RangeError(`${values.length} values do not fill [${shape}]`);
  const dimensions = shape.flatMap((size) => field(2, size > 0 ? [varints([tag(1, VARINT), size])] : []));
  return Buffer.concat([
    varints([tag(FIELDS.dtype, VARINT), values instanceof Float32Array ? FLOAT32 : INT64]),
    ...field(FIELDS.shape, dimensions),
    ...(values.length > 0 ? field(FIELDS.content, [bytesOf(values)]) : []),
  ]);
}

function readSize(dimension: WireReader): number {
  return Number(readValues(dimension, 1, INT64S).at(-1) ?? 0);
}

/** Fails with `malformed-record`, as it does for any type but float32 and int64. */
export function decodeTensor(encoded: Uint8Array): Tensor {
  const bytes = Buffer.from(encoded.buffer, encoded.byteOffset, encoded.length);
  const message = new WireReader(bytes);
  let dtype = 0;
  let shape: number[] = [];
  let content: Buffer | undefined;
  while (message.more) {
    const fieldTag = message.uint();
    if (fieldTag === tag(FIELDS.dtype, VARINT)) dtype = message.uint();
    else if (fieldTag === tag(FIELDS.shape, DELIMITED)) shape = Array.from(message.nested().each(2), readSize);
    else if (fieldTag === tag(FIELDS.content, DELIMITED)) content = message.delimited();
    else message.skip(fieldTag);
  }
  const values = message.failed ? undefined : valuesOf(bytes, dtype, content);
  if (values?.length !== countOf(shape)) throw malformed("a float32 or int64 tensor");
  return { shape, values };
}

/** `tf.make_tensor_proto` lists a single value in a field of its own type. */
function valuesOf(bytes: Buffer, dtype: number, content: Buffer | undefined): Tensor["values"] | undefined {
  // The copy aligns the values.
  const copy = content && Uint8Array.from(content).buffer;
  if (dtype === FLOAT32) {
    if (!copy) return Float32Array.from(readValues(new WireReader(bytes), FIELDS.floats, FLOATS));
    return copy.byteLength % 4 === 0 ? new Float32Array(copy) : undefined;
  }
  if (dtype !== INT64) return undefined;
  if (!copy) return BigInt64Array.from(readValues(new WireReader(bytes), FIELDS.int64s, INT64S));
  return copy.byteLength % 8 === 0 ? new BigInt64Array(copy) : undefined;
}
