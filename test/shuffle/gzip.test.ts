import { crc32 } from "node:zlib";
import { expect, it } from "vitest";
import { combine, gzipEnding } from "../../functions/shuffle/shards/gzip.js";

it("a shard's trailer is right past 4 GiB", () => {
  const mebibyte = Buffer.alloc(2 ** 20);
  let zeros = { size: mebibyte.length, crc: crc32(mebibyte) };
  while (zeros.size < 2 ** 33) zeros = combine(zeros, zeros);
  // From zlib, fed "abc" and then 8 GiB of zeros.
  const ending = gzipEnding(combine({ size: 3, crc: crc32("abc") }, zeros));
  expect([ending.readUInt32LE(2), ending.readUInt32LE(6)]).toEqual([0xb9cee311, 3]);
});
