import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { MAX_INFO_BYTES } from "../../functions/shuffle/limits.js";
import { maskedChecksum } from "../../shared/tfrecord/checksum.js";
import { frameRecord, HEADER_BYTES, MAX_PRINTED_BYTES, MAX_RECORD_BYTES } from "../../shared/tfrecord/index.js";
import type { LimitCase } from "./case.js";

const SHUFFLE = ["shuffle", "a.gz", "--out", "out"];

/** A few megabytes of gzip members that inflate to a sound header and the zeros that it promises. */
function writeHugeRecord(folder: string): void {
  const header = Buffer.alloc(HEADER_BYTES);
  header.writeBigUInt64LE(BigInt(2 * MAX_RECORD_BYTES));
  header.writeUInt32LE(maskedChecksum(header, 0, 8), 8);
  const zeros = gzipSync(Buffer.alloc(MAX_RECORD_BYTES / 32));
  writeFileSync(join(folder, "a.gz"), Buffer.concat([gzipSync(header), ...Array<Buffer>(64).fill(zeros)]));
}

export const RECORD_CASES: LimitCase[] = [
  {
    name: "shuffle: a record of 2 GiB, in 2 MB of gzip",
    prepare(folder) {
      writeHugeRecord(folder);
      return SHUFFLE;
    },
    says: /is 2.15 GB, and the limit is 1,024 MiB/,
  },
  {
    name: "shuffle: an example_info.json of 100 MiB",
    prepare(folder) {
      writeFileSync(join(folder, "a.gz"), frameRecord(Buffer.alloc(1)));
      writeFileSync(join(folder, "example_info.json"), Buffer.alloc(100 * MAX_INFO_BYTES, "["));
      return SHUFFLE;
    },
    says: /it is over 1 MiB/,
  },
  {
    name: "inspect: a record of 64 MiB, in full",
    prepare(folder) {
      writeFileSync(join(folder, "a"), frameRecord(Buffer.alloc(4 * MAX_PRINTED_BYTES)));
      return ["inspect", "a", "--full"];
    },
    says: /too large to print whole/,
  },
];
