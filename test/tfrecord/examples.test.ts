import fc from "fast-check";
import protobuf from "protobufjs";
import { describe, expect, it } from "vitest";
import {
  decodeExample,
  decodeSequenceExample,
  decodeTensor,
  encodeExample,
  encodeTensor,
  findFeature,
  MAX_PRINTED_BYTES,
  previewRecord,
} from "../../shared/tfrecord/index.js";
import { itSurvivesFuzzing } from "../support/fuzz.js";
import { hex } from "./support.js";

const SEEDED = { seed: 5, numRuns: 100 };
const PACKED = "0a 10 0a 0e 0a 05 6c 61 62 65 6c 12 05 1a 03 0a 01 02";
const int64 = fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n });
const feature = fc.oneof(
  fc.array(fc.uint8Array().map((bytes) => Buffer.from(bytes))).map((bytes) => ({ bytes })),
  fc.array(fc.float()).map((float) => ({ float })),
  fc.array(int64).map((values) => ({ int64: values })),
);

const theirType = (packed: boolean) =>
  protobuf
    .parse(`syntax = "proto3";
      message Bytes { repeated bytes value = 1; }
      message Floats { repeated float value = 1 [packed = ${packed}]; }
      message Int64s { repeated int64 value = 1 [packed = ${packed}]; }
      message Feature { oneof kind { Bytes bytes = 1; Floats float = 2; Int64s int64 = 3; } }
      message Features { map<string, Feature> feature = 1; }
      message Example { Features features = 1; }`)
    .root.lookupType("Example");

describe("an Example", () => {
  it.each([true, false])("is what protobufjs writes (packed: %s), and protobufjs reads ours", (packed) => {
    const type = theirType(packed);
    const names = fc.string({ unit: "grapheme" }).filter((name) => !(name in {}));
    const property = fc.property(fc.dictionary(names, feature), (features) => {
      const lists = Object.entries(features).flatMap(([name, one]) =>
        Object.entries<unknown[]>(one).map(([kind, all]) => [
          name,
          { [kind]: { value: kind === "int64" ? all.map(String) : all } },
        ]),
      );
      const plain = { features: { feature: Object.fromEntries(lists) } };
      expect(decodeExample(type.encode(type.fromObject(plain)).finish())).toEqual(features);
      expect(
        type.toObject(type.decode(encodeExample(features)), { longs: String, arrays: true, objects: true }),
      ).toEqual(plain);
    });
    fc.assert(property, { ...SEEDED, numRuns: 40 });
  });

  it("gives only the values that are asked for, and counts the rest", () => {
    const record = encodeExample({ label: { int64: [7, -1, 300] }, x: { float: new Float32Array(1000) } });
    expect(findFeature(record, Buffer.from("label"), 0, record.length, 1)).toEqual({ int64: [7n], omitted: 2 });
    expect(previewRecord(record).features?.x).toEqual({ type: "float", count: 1000, values: Array(8).fill(0) });
  });

  it("is printed whole only up to a limit", () => {
    const record = Buffer.alloc(MAX_PRINTED_BYTES + 1);
    expect(() => previewRecord(record, true)).toThrow("the limit is 16 MiB");
  });

  itSurvivesFuzzing("Examples", {
    samples: () => [
      encodeExample({ label: { int64: [-1, 2] }, x: { float: [0.1, 1e-40] }, t: { bytes: ["é", ""] } }),
      hex(`${PACKED} 12 13 0a 11 0a 01 78 12 0c 0a 04 1a 02 08 01 0a 04 1a 02 08 05`),
    ],
    parse(record) {
      const label = findFeature(record, Buffer.from("label"));
      JSON.stringify([previewRecord(record), previewRecord(record, true)]);
      expect(decodeExample(record).label).toEqual(label);
    },
  });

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
  itSurvivesFuzzing("tensors", {
    samples: () => [encodeTensor(Float32Array.of(1, 2, 3, 4), [2, 2]), hex("08 09 12 00 50 07")],
    parse: decodeTensor,
  });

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
