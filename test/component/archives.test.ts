import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { describe, expect, it } from "vitest";
import { realPath } from "../../functions/component/source/bounds.js";
import { FolderObjects } from "../../local/adapters/folders/index.js";
import { unpackArchive } from "../../shared/archives/index.js";
import type { ObjectInfo } from "../../shared/ports/objects.js";
import { tempFolder } from "../support/folders.js";
import { refusal, type TarMember, tarOf, zipOf } from "./support.js";

const link = (path: string, linkpath: string): TarMember => [path, "", { type: "SymbolicLink", linkpath }];
const unix = (mode: number) => ({ os: 3, attrs: mode << 16 });

function unpack(archive: Uint8Array, limits = { bytes: 2 ** 20, files: 10 }) {
  const outer = tempFolder({ archive });
  const folder = join(outer, "in");
  mkdirSync(folder);
  const objects = new FolderObjects();
  const done = objects
    .stat(join(outer, "archive"))
    .then((info) => unpackArchive(objects, info as ObjectInfo, folder, limits));
  return { outer, folder, done };
}

describe("unpacking", () => {
  const tar = tarOf(
    ["./", "", { type: "Directory" }],
    ["./bin/run", "é", { mode: 0o4755 }],
    ["./bin/._run", "fork"],
    link("./lib/same", "../bin/run"),
  );
  const zip = zipSync({
    "bin\\run": [Buffer.from("é"), unix(0o100755)],
    "__MACOSX/bin/._run": Buffer.from("fork"),
    "lib/same": [Buffer.from("../bin/run"), unix(0o120777)],
  });

  it.each([
    ["a gzipped tar", tar],
    ["a tar", gunzipSync(tar)],
    ["a zip", zip],
  ])("keeps the files, executable bits and inner links of %s", async (_title, archive) => {
    const { folder, done } = unpack(archive);
    await done;

    expect(readdirSync(folder, { recursive: true }).sort()).toEqual(["bin", "bin/run", "lib", "lib/same"]);
    expect(readFileSync(join(folder, "lib/same"), "utf8")).toBe("é");
    expect(statSync(join(folder, "bin/run")).mode & 0o7777).toBe(0o755);
  });

  it("copies a hard link, and drops pipes and links to nothing", async () => {
    const { folder, done } = unpack(
      tarOf(["a", "text"], ["b", "", { type: "Link", linkpath: "a" }], ["c", "", { type: "FIFO" }], link("d", "lost")),
    );
    await done;

    expect([readdirSync(folder), readFileSync(join(folder, "b"), "utf8")]).toEqual([["a", "b"], "text"]);
  });

  it.each([
    ["a tar path that climbs", tarOf(["a/../../out", "x"])],
    ["a zip path that climbs", zipOf({ "../out": "x" })],
    ["a path that climbs with backslashes", zipOf({ "..\\out": "x" })],
    ["an absolute path", tarOf(["/out", "x"])],
    ["a link that climbs", tarOf(link("a", "../archive"))],
    ["an absolute link", tarOf(link("a", "/"))],
    ["a zip link that climbs", zipSync({ a: [Buffer.from(".."), unix(0o120777)] })],
    ["a chain of links that each look harmless", tarOf(link("d/here", ".."), link("a", "d/here/.."))],
    ["a file under a link", tarOf(link("a", "."), ["a/b", "x"])],
    ["a hard link that climbs", tarOf(["a", "", { type: "Link", linkpath: "../archive" }])],
    ["a file where there is a folder", tarOf(["a/b", "x"], ["a", "x"])],
  ])("refuses %s, and writes nothing outside", async (_title, archive) => {
    const { outer, done } = unpack(archive);

    expect((await refusal(done)).code).toBe("unsafe-archive");
    expect(readdirSync(outer)).toEqual(["archive", "in"]);
  });

  const half = "0".repeat(600_000);
  it.each([
    [tarOf(["a", half], ["b", half]), "holds over 1 MiB"],
    [zipOf({ a: half, b: half }), "holds over 1 MiB"],
    [tarOf(["a", half], ["b", "", { type: "Link", linkpath: "a" }]), "holds over 1 MiB"],
    [tarOf(...Array.from({ length: 11 }, (_none, at): TarMember => [`${at}`, ""])), "holds over 10 files"],
  ])("stops at the limit (%#)", async (archive, message) => {
    expect((await refusal(unpack(archive).done)).message).toContain(message);
  });

  const noise = randomBytes(200_000).toString("hex");
  it.each([
    ["a gzip cut short", tarOf(["a", noise]).subarray(0, 100_000), "damaged-file"],
    ["a tar cut short", gzipSync(gunzipSync(tarOf(["a", noise])).subarray(0, 100_000)), "damaged-file"],
    ["a zip cut short", zipOf({ a: noise }).subarray(0, 100_000), "damaged-file"],
    ["text", Buffer.from("<html>"), "unsupported-archive"],
    ["an empty file", Buffer.alloc(0), "unsupported-archive"],
  ])("refuses %s, and leaves no file open", async (_title, archive, code) => {
    const { outer, done } = unpack(archive);

    expect((await refusal(done)).code).toBe(code);
    const open = existsSync("/proc/self/fd") ? readdirSync("/proc/self/fd") : [];
    expect(open.filter((fd) => realPath(`/proc/self/fd/${fd}`)?.startsWith(`${outer}/in/`))).toEqual([]);
  });
});
