import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeExample, decodeTensor, encodeExample, encodeTensor } from "../../../shared/tfrecord/index.js";
import { trainyard } from "../../cli/trainyard.js";
import { tempFolder, writeFiles } from "../../support/folders.js";
import { fileOf, recordsIn } from "../../tfrecord/support.js";
import { runTensorFlow } from "./python.js";

const SCRIPT = join(import.meta.dirname, "records.py");

test("we read TensorFlow's files under each compression, and it reads our shards, Examples and tensors", async () => {
  const folder = tempFolder();
  const digests = (runTensorFlow(SCRIPT, "write", folder) as string[]).sort();

  const [first = Buffer.alloc(0)] = await recordsIn(readFileSync(join(folder, "in-2")));
  const { tensor, ...features } = decodeExample(first);
  expect(features).toMatchObject({
    label: { int64: [2n] },
    ints: { int64: [0n, -1n, 2n ** 63n - 1n] },
    floats: { float: [0.5, -2.25] },
  });
  expect(decodeTensor(tensor?.bytes?.[0] ?? first)).toEqual({ shape: [2, 2], values: Float32Array.of(1.5, 2, 3, 4) });

  const ours = encodeExample({
    ints: { int64: [-5, 2n ** 62n] },
    floats: { float: [0.25] },
    text: { bytes: ["é"] },
    tensor: { bytes: [encodeTensor(BigInt64Array.of(1n, 2n, 3n, -4n), [2, 2])] },
  });
  writeFiles(folder, { ours: fileOf([ours]), foo: fileOf(["foo"]) });
  for (const [input, name] of [
    ["in-*", "train"],
    ["foo", "sparse"],
  ] as const) {
    const args = ["shuffle", input, "--output-pattern-prefix", `out/${name}`, "--shards", "3", "--workers", "2"];
    expect(await trainyard(folder, args)).toMatchObject({ status: 0 });
  }

  expect(digests).toHaveLength(3000);
  expect(runTensorFlow(SCRIPT, "read", folder)).toEqual({
    shards: [digests, digests],
    // One record, and then two empty shards.
    sparse: ["0beec7b5ea3f0fdbc95d0dd47f3c5bc275da8a33"],
    ints: ["-5", String(2n ** 62n)],
    floats: [0.25],
    text: "é",
    tensor: [
      [1, 2],
      [3, -4],
    ],
  });
});
