import { mkdtempSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import fc from "fast-check";
import { zipSync } from "fflate";
import { create } from "tar";
import { assert, expect, it } from "vitest";
import { listZip, readStart, unpackArchive } from "../../shared/archives/index.js";
import { MemoryObjects } from "../simulation/memory-objects.js";
import { tempFolder } from "../support/folders.js";
import { itSurvivesFuzzing } from "../support/fuzz.js";

async function stored(bytes: Uint8Array) {
  const objects = new MemoryObjects();
  await objects.write("/archive", bytes);
  const info = await objects.stat("/archive");
  assert(info);
  return [objects, info] as const;
}

it("reads any zip that another library writes", () => {
  const files = fc.dictionary(fc.stringMatching(/^[a-zé猫 ]{1,8}\.x$/), fc.uint8Array({ maxLength: 300 }));
  const property = fc.asyncProperty(files, fc.constantFrom(0 as const, 6 as const), async (written, level) => {
    const read: Record<string, Uint8Array> = {};
    for (const member of await listZip(...(await stored(zipSync(written, { level }))))) {
      read[member.path] = new Uint8Array(await readStart(member, 1000));
    }
    expect(read).toEqual(written);
  });
  return fc.assert(property, { seed: 1, numRuns: 30 });
});

itSurvivesFuzzing("an archive that is unpacked", {
  async samples() {
    const files = { "a/b.txt": "some text", [`${"long".repeat(30)}.txt`]: "more" };
    const tgz = await create({ cwd: tempFolder(files), gzip: true, portable: true, noMtime: true }, ["."]).concat();
    const members = Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]);
    return [tgz, gunzipSync(tgz), zipSync(Object.fromEntries(members), { mtime: "2020-01-01" })];
  },
  async parse(bytes) {
    const outer = realpathSync(mkdtempSync(join(tmpdir(), "trainyard-unpack-")));
    try {
      await unpackArchive(...(await stored(bytes)), mkdtempSync(join(outer, "in")), { bytes: 1e6, files: 50 });
    } finally {
      const made = readdirSync(outer);
      rmSync(outer, { recursive: true });
      expect(made).toHaveLength(1);
    }
  },
  tokens: ["../", "/"],
  quick: 60,
});
