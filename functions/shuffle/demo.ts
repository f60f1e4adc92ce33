import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import type { Demo } from "../../shared/define/pipeline.js";
import { join } from "../../shared/locations/index.js";
import type { Objects } from "../../shared/ports/objects.js";
import { encodeExample, frameRecord } from "../../shared/tfrecord/index.js";
import { INFO_NAME, shardSuffix } from "./files.js";

const SHAPE = [8, 8, 2];
const CLASS_SHARES = [1, 4, 3];

/** Examples in DeepVariant's form, in the worst order for training: one file for each class. */
export async function demo(objects: Objects, folder: string, size?: "tiny"): Promise<Demo> {
  for (const [label, share] of CLASS_SHARES.entries()) {
    const frames = Array.from({ length: share * (size === "tiny" ? 3 : 1000) }, (_, index) => {
      const locus = `chr${label + 1}:${10_000 + index * 37}`;
      const image = createHash("shake128", { outputLength: 128 }).update(locus).digest();
      return frameRecord(
        encodeExample({
          "image/encoded": { bytes: [image.map((byte) => (byte >> 6) * 60)] },
          "image/shape": { int64: SHAPE },
          label: { int64: [label] },
          locus: { bytes: [locus] },
        }),
      );
    });
    const file = join(folder, "examples", `examples.tfrecord${shardSuffix(label, CLASS_SHARES.length)}.gz`);
    await objects.write(file, gzipSync(Buffer.concat(frames)));
    await objects.write(`${file}.${INFO_NAME}`, JSON.stringify({ version: "1.6.0", shape: SHAPE, channels: [1, 2] }));
  }
  const out = join(folder, "shuffled");
  return {
    request: {
      pipeline: "shuffle",
      inputPatternList: [join(folder, "examples", "examples.tfrecord@3.gz")],
      out,
      shards: 4,
    },
    next: {
      title: "Each input file held one class. A shard has them all",
      command: ["inspect", join(out, `examples${shardSuffix(0, 4)}.tfrecord.gz`)],
    },
  };
}
