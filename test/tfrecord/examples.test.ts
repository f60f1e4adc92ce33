import fc from "fast-check";
import { describe, expect, it } from "vitest";
import {
  decodeExample,
  decodeSequenceExample,
  decodeTensor,
  encodeExample,
  encodeTensor,
  findFeature,
} from "../../shared/tfrecord/index.js";
import { hex } from "./support.js";

const SEEDED = { seed: 5, numRuns: 100 };
const PACKED = "0a 10 0a 0e 0a 05 6c 61 62 65 6c 12 05 1a 03 0a 01 02";
const int64 = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
const feature = fc.oneof(
  fc.array(fc.uint8Array().map((bytes) => Buffer.from(bytes))).map((bytes) => ({ bytes })),
  fc.array(fc.float()).map((float) => ({ float })),
  fc.array(int64).map((values) => ({ int64: values })),
);

describe("an Example", () => {
  it("is written packed, whatever the order of its features", () => {
    expect(encodeExample({ label: { int64: [2] } })).toEqual(hex(PACKED));
    expect(encodeExample({ a: { float: [1] }, b: { bytes: ["é"] } })).toEqual(
      encodeExample({ b: { bytes: ["é"] }, a: { float: [1] } }),
    );
  });

  it("comes back as it went in, whole or a feature at a time", () => {
    const property = fc.property(fc.dictionary(fc.string({ unit: "grapheme" }), feature), (features) => {
      const record = encodeExample(features);
      expect(decodeExample(record)).toEqual(features);
      for (const [name, value] of Object.entries(features))
        expect(findFeature(record, Buffer.from(name))).toEqual(value);
    });
    fc.assert(property, SEEDED);
  });

  it.each([
    ["unpacked values", "0a 0f 0a 0d 0a 05 6c 61 62 65 6c 12 04 1a 02 08 02", { int64: [2n] }],
    ["mixed runs", "0a 15 0a 13 0a 05 6c 61 62 65 6c 12 0a 1a 08 0a 01 02 08 03 0a 01 04", { int64: [2n, 3n, 4n] }],
    ["unpacked floats", "0a 12 0a 10 0a 05 6c 61 62 65 6c 12 07 12 05 0d 00 00 80 3f", { float: [1] }],
    ["unknown fields", `${PACKED} 18 01 25 00 00 00 00`, { int64: [2n] }],
    ["the last of two equal keys", `${PACKED} ${PACKED.slice(0, -1)}7`, { int64: [7n] }],
  ])("is read with %s", (_, bytes, label) => {
    expect(decodeExample(hex(bytes))).toEqual({ label });
    expect(findFeature(hex(bytes), Buffer.from("label"))).toEqual(label);
  });

  it("is refused when cut short, and never found in noise by a crash", () => {
    expect(() => decodeExample(hex(PACKED).subarray(0, -1))).toThrow("not a tf.train.Example");
    const property = fc.property(
      fc.uint8Array(),
      (bytes) => findFeature(Buffer.from(bytes), Buffer.from("label")) === undefined,
    );
    fc.assert(property, SEEDED);
  });

  it("refuses an integer that an int64 cannot hold", () => {
    expect(() => encodeExample({ a: { int64: [2n ** 63n] } })).toThrow(RangeError);
    expect(() => encodeExample({ a: { int64: [0.5] } })).toThrow(RangeError);
  });

  it("may have lists of features", () => {
    const record = hex(`${PACKED} 12 13 0a 11 0a 01 78 12 0c 0a 04 1a 02 08 01 0a 04 1a 02 08 05`);
    expect(decodeSequenceExample(record)).toEqual({
      context: { label: { int64: [2n] } },
      featureLists: { x: [{ int64: [1n] }, { int64: [5n] }] },
    });
  });
});

describe("a tensor", () => {
  it("has TensorFlow's bytes", () => {
    expect(encodeTensor(BigInt64Array.of(1n, -1n))).toEqual(
      hex("08 09 12 04 12 02 08 02 22 10 0100000000000000 ffffffffffffffff"),
    );
    expect(encodeTensor(new Float32Array())).toEqual(hex("08 01 12 02 12 00"));
  });

  it.each([
    { shape: [2, 2], values: Float32Array.of(1, 2.5, -3, 4) },
    { shape: [], values: BigInt64Array.of(2n ** 62n) },
    { shape: [0, 3], values: new BigInt64Array() },
  ])("of shape $shape comes back as it went in", (tensor) => {
    expect(decodeTensor(encodeTensor(tensor.values, tensor.shape))).toEqual(tensor);
  });

  it("is refused when its values do not fill its shape", () => {
    expect(() => encodeTensor(Float32Array.of(1), [2])).toThrow(RangeError);
    expect(() => decodeTensor(hex("08 01 12 04 12 02 08 02 22 04 00000000"))).toThrow("not a float32 or int64 tensor");
  });
});
