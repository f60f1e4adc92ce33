import { deflateSync, inflateRawSync } from "node:zlib";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { fileOf } from "../tfrecord/support.js";
import { asHex, Bench, example, examples, type Files, gzipped, inHashOrder, limitTo, noise, TINY } from "./support.js";

const PACKERS = [fileOf, gzipped, (records: Buffer[]): Buffer => deflateSync(fileOf(records))];

function dealt(records: Buffer[], files: number): Files {
  const file = (index: number) => PACKERS[index % 3]?.(records.filter((_, at) => at % files === index)) ?? "";
  return Object.fromEntries(Array.from({ length: files }, (_, index) => [`/source/${index}.gz`, file(index)]));
}

describe("the order", () => {
  it("is ascending SHA-1 across shards of equal counts, for any records, files, seed and shard count", async () => {
    limitTo(TINY);
    const record = fc.tuple(fc.nat(40), fc.constantFrom(0, 5, 100, 283, 284, 900)).map(([id, size]) => noise(id, size));
    const options = fc.record(
      {
        shards: fc.integer({ min: 1, max: 7 }),
        dropDuplicates: fc.boolean(),
        seed: fc.integer(),
        compressionLevel: fc.nat(9),
      },
      { requiredKeys: ["shards", "dropDuplicates"] },
    );
    const inputs = fc.array(record, { minLength: 1, maxLength: 120, size: "max" });
    const property = fc.asyncProperty(
      inputs,
      fc.integer({ min: 1, max: 5 }),
      options,
      async (records, files, asked) => {
        const bench = await Bench.with(dealt(records, files));
        const { counts } = await bench.run(asked);
        const shards = await bench.shards();
        const all = asHex(inHashOrder(records, asked.seed === undefined ? "" : `${asked.seed}:`));
        const expected = asked.dropDuplicates ? [...new Set(all)] : all;
        expect(asHex(shards.flat())).toEqual(expected);
        expect(shards.map(({ length }) => length)).toEqual(
          Array.from({ length: asked.shards }, (_, shard) => Math.ceil((expected.length - shard) / asked.shards) || 0),
        );
        expect(counts).toMatchObject({
          read: all.length,
          records: expected.length,
          duplicates: all.length - new Set(all).size,
          leftOut: { duplicate: all.length - expected.length },
        });
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 12 });
  });

  it("holds at the usual limits, for padded large records among small ones", async () => {
    const padded = (id: number): Buffer =>
      Buffer.concat([noise(id, id * 900), Buffer.alloc(id * 9000), noise(id, id % 2)]);
    const records = [...examples(3000), ...Array.from({ length: 20 }, (_, id) => padded(id)), Buffer.alloc(3_000_000)];
    const bench = await Bench.with(dealt(records, 2));
    await bench.run({ shards: 2 });
    expect(Buffer.concat((await bench.shards()).flat()).equals(Buffer.concat(inHashOrder(records)))).toBe(true);
  });
});

describe("the shards", () => {
  it("have the same bytes however the records are arranged in files, and whatever the size of a spill", async () => {
    limitTo(TINY);
    const records = [...examples(200), ...examples(30)];
    const shardsOf = async (files: Files): Promise<Buffer[]> => {
      const bench = await Bench.with(files);
      await bench.run({ shards: 3 });
      return bench.shardFiles();
    };
    const expected = await shardsOf(dealt(records, 1));
    expect(await shardsOf(dealt(records.toReversed(), 40))).toEqual(expected);
    limitTo({ spillBytes: 1e6 });
    expect(await shardsOf({ "/source/a": gzipped(inHashOrder(records)) })).toEqual(expected);
  });

  it("are each one gzip member, though made of many ranges", async () => {
    limitTo(TINY);
    const bench = await Bench.with({ "/source/a": gzipped(examples(200)) });
    await bench.run({ shards: 1 });
    const [shard = Buffer.alloc(0)] = await bench.shardFiles();
    expect((await bench.scratch("parts")).length).toBeGreaterThan(5);
    // Raw inflation stops at the end of the first member.
    expect(inflateRawSync(shard.subarray(10))).toEqual(fileOf(inHashOrder(examples(200))));
  });

  it("number enough to hold the uncompressed records at the target size", async () => {
    const bench = await Bench.with({
      "/source/a": gzipped(Array.from({ length: 100 }, (_, id) => Buffer.alloc(984, id))),
    });
    expect((await bench.run({ shardSizeMb: 0.03 })).counts).toMatchObject({ shards: 4, uncompressedBytes: 100_000 });
    expect((await bench.run()).counts.shards).toBe(1);
  });

  it("are smaller at a higher level", async () => {
    const bench = await Bench.with({ "/source/a": gzipped([Buffer.alloc(100_000), Buffer.alloc(1000)]) });
    expect((await bench.run({ compressionLevel: 0 })).counts.bytes).toBeGreaterThan(101_000);
    expect((await bench.run({ compressionLevel: 9 })).counts.bytes).toBeLessThan(1000);
  });
});

describe("no task grows", () => {
  it("with 100,000 copies of one record", async () => {
    limitTo({ rangeBytes: { least: 1000, most: 10_000 } });
    const bench = await Bench.with({ "/source/a": Buffer.alloc(1_700_000, fileOf(["x"])) });
    const { counts } = await bench.run({ shards: 3, compressionLevel: 0 });
    expect(counts).toMatchObject({ records: 100_000, duplicates: 99_999 });
    expect(Math.max(...(await bench.scratch("spills")), ...(await bench.scratch("parts")))).toBeLessThan(10_000);
    const [first = Buffer.alloc(0)] = await bench.shardFiles();
    expect(inflateRawSync(first.subarray(10)).equals(Buffer.alloc(33_334 * 17, fileOf(["x"])))).toBe(true);
  });

  it("when the input is one shard of a shuffled set, whose keys are all close together", async () => {
    limitTo(TINY);
    const records = inHashOrder(Array.from({ length: 6000 }, (_, id) => example(id))).slice(0, 200);
    const bench = await Bench.with({ "/source/a": gzipped(records) });
    await bench.run({ compressionLevel: 0 });
    expect(Math.max(...(await bench.scratch("parts")))).toBeLessThan(3000);
    expect(asHex((await bench.shards()).flat())).toEqual(asHex(records));
  });

  it("with the number of spills, which are merged first, and scratch is not spills times shards", async () => {
    limitTo({ ...TINY, mergeWidth: 12 });
    const bench = await Bench.with({ "/source/a": gzipped(examples(500)) });
    await bench.run({ shards: 10 });
    const inputs = bench.world.writes.filter(({ location }) => location.includes("/stages/sort/inputs/"));
    for (const { location } of inputs) {
      expect(JSON.parse(String(await bench.world.objects.read(location))).items[0].spills.length).toBeLessThan(12);
    }
    expect(
      bench.world.writes.filter(({ actor, location }) => actor === "shuffle-scatter" && location.includes("/spills/"))
        .length,
    ).toBeGreaterThan(24);
    expect((await bench.scratch("parts")).length).toBeLessThan(inputs.length + 10);
  });

  it("with a plain file, which is cut between records, and thousands of tiny files share tasks", async () => {
    limitTo({ scatterBytes: { least: 200_000, most: 200_000 } });
    const tiny = examples(2000, 9000).map((record, at) => [`/source/tiny/${at}`, fileOf([record])]);
    const bench = await Bench.with({ "/source/plain": fileOf(examples(3000)), ...Object.fromEntries(tiny) });
    expect((await bench.run({ inputPatternList: "/source/plain" })).counts.records).toBe(3000);
    expect((await bench.scratch("tallies")).length).toBe(6);
    expect((await bench.run({ inputPatternList: "/source/tiny" })).counts).toMatchObject({
      files: 2000,
      records: 2000,
    });
    expect((await bench.scratch("tallies")).length).toBe(6 + 8);
  });
});

it.each([false, true])(
  "records that hold TFRecords stay whole in a plain file (skipCorrupt: %s)",
  async (skipCorrupt) => {
    limitTo(TINY);
    const records = Array.from({ length: 7 }, (_, id) => fileOf(examples(50, id * 50)));
    const bench = await Bench.with({ "/source/a": fileOf(records) });
    expect((await bench.run({ skipCorrupt })).counts.read).toBe(7);
    expect(bench.world.writes.some(({ location }) => location.includes("/scatter-again/"))).toBe(true);
    expect(asHex((await bench.shards()).flat())).toEqual(asHex(inHashOrder(records)));
  },
);
