import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { constants, deflateRawSync, gunzipSync, inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { expect, it } from "vitest";
import { huffmanCode } from "../../shared/deflate/huffman.js";
import { quickDeflate } from "../../shared/deflate/index.js";
import { dataPath, describeWithData } from "../support/data.js";
import { itSurvivesFuzzing } from "../support/fuzz.js";

const deflate = await quickDeflate();
const LAST_BLOCK = Buffer.of(3, 0);
const inflate = (...parts: Buffer[]) => inflateRawSync(Buffer.concat([...parts, LAST_BLOCK]));
const noise = (size: number, seed = 0) => createHash("shake128", { outputLength: size }).update(`${seed}`).digest();

/** Noise of a small or large alphabet, and repeats of what came before, from any distance. */
const mixtures = fc
  .array(fc.tuple(fc.integer({ min: 1, max: 3000 }), fc.nat(40_000), fc.constantFrom(0, 0, 1, 15, 255)), {
    size: "medium",
  })
  .map((pieces) => {
    const bytes = Buffer.alloc(pieces.reduce((total, [size]) => total + size, 0));
    let at = 0;
    for (const [size, distance, mask] of pieces) {
      const fresh = noise(size, distance);
      for (let index = 0; index < size; index++, at++) {
        bytes[at] = mask ? (fresh[index] ?? 0) & mask : (bytes[at - 1 - (distance % (at + 1))] ?? 0);
      }
    }
    return bytes;
  });

it("writes pieces that zlib reads back in any order, and that owe nothing to earlier calls", () => {
  fc.assert(
    fc.property(mixtures, mixtures, (a, b) => {
      const [first, second] = [deflate(a), deflate(b)];
      expect(inflate(second, first).equals(Buffer.concat([b, a]))).toBe(true);
      expect(deflate(a).equals(first)).toBe(true);
    }),
    { seed: 5, numRuns: 50 },
  );
});

itSurvivesFuzzing("our deflate", {
  samples: () => [noise(3000), noise(40_000).map((byte) => byte & 3), "abc".repeat(500)],
  quick: 50,
  parse: (raw) => expect(inflate(deflate(raw)).equals(raw)).toBe(true),
});

it("handles every length of match, and every short input", () => {
  for (let size = 0; size < 600; size++) {
    for (const raw of [Buffer.alloc(size), Buffer.concat([Buffer.alloc(999), noise(size), noise(size)])]) {
      expect(inflate(deflate(raw)).equals(raw), `${size}`).toBe(true);
    }
  }
});

it.each([
  [32_768, true],
  [32_769, false],
])("finds a repeat at a distance of %i: %s", (distance, found) => {
  const raw = Buffer.concat([noise(1000), Buffer.alloc(distance - 1000), noise(1000)]);

  expect(inflate(deflate(raw)).equals(raw)).toBe(true);
  expect(deflate(raw).length < 1500).toBe(found);
});

it("stores what will not shrink, at a cost of under a thousandth, across its pieces", () => {
  const raw = Buffer.concat([noise(2 ** 21 + 7), Buffer.alloc(70_000), noise(70_000, 1)]);
  const packed = deflate(raw);

  expect(inflate(packed).equals(raw)).toBe(true);
  expect(packed.length).toBeLessThan((raw.length - 70_000) * 1.001);
});

it.each([7, 15])("keeps a code complete, and within %i bits, however skewed the counts", (longest) => {
  const { lengths } = huffmanCode(
    Uint32Array.from({ length: 19 }, (_unused, at) => 2 ** at),
    longest,
  );

  expect(Math.max(...lengths)).toBeLessThanOrEqual(longest);
  expect([...lengths].reduce((total, length) => total + 2 ** -length, 0)).toBe(1);
});

describeWithData("DeepVariant's examples", () => {
  it("come out as small as at zlib's level 4, within a fiftieth", () => {
    const raw = gunzipSync(readFileSync(dataPath("tfrecords/deepvariant/golden.training_examples.tfrecord.gz")));
    const packed = deflate(raw);

    expect(inflate(packed).equals(raw)).toBe(true);
    expect(packed.length).toBeLessThan(
      1.02 * deflateRawSync(raw, { level: 4, finishFlush: constants.Z_SYNC_FLUSH }).length,
    );
  });
});
