/** What every implementation of the objects port must do. */
import { createCipheriv } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { beforeEach, describe, expect, test } from "vitest";
import { collect } from "../../shared/collections/index.js";
import { PermanentError } from "../../shared/errors/index.js";
import { ABSENT, type ByteRange, type ListOptions, type Objects } from "../../shared/ports/objects.js";

export type Feature = "preconditions" | "large writes" | "copy" | "compose" | "byte order";

export interface ObjectsUnderTest {
  objects: Objects;
  /** Two empty folders, as far apart as the store allows: in two buckets, say. */
  root: string;
  otherRoot: string;
}

export const MIB = 2 ** 20;
const NOT_FOUND = { kind: "permanent", code: "not-found" };
const OVERTAKEN = { kind: "permanent", code: "precondition-failed" };

/** The same bytes each time, with no pattern that would hide a misplaced piece. */
export function noise(size: number): Buffer {
  return createCipheriv("aes-128-ctr", Buffer.alloc(16), Buffer.alloc(16)).update(Buffer.alloc(size));
}

/** Hands out one buffer again and again, as a thrifty producer does. */
export async function* inChunks(bytes: Buffer, size = 300_000): AsyncGenerator<Uint8Array> {
  const reused = Buffer.alloc(size);
  for (let at = 0; at < bytes.length; at += size) yield reused.subarray(0, bytes.copy(reused, 0, at, at + size));
}

/** `open` runs before each test. `lacks` gives the reason why each feature cannot be tried on this store. */
export function objectsContract(
  name: string,
  open: () => ObjectsUnderTest | Promise<ObjectsUnderTest>,
  lacks: Partial<Record<Feature, string>> = {},
): void {
  let objects: Objects;
  let root: string;
  let otherRoot: string;
  const at = (path: string) => `${root}/${path}`;
  const text = async (path: string) => String(await objects.read(at(path)));
  const generation = async (path: string) => String((await objects.stat(at(path)))?.generation);
  const fill = (...paths: string[]) => Promise.all(paths.map((path) => objects.write(at(path), path)));
  const listed = async (options?: ListOptions, folder = root) =>
    (await collect(objects.list(folder, options))).map(({ uri }) => uri.slice(root.length + 1));
  const feature = (title: Feature, body: () => void) =>
    lacks[title] ? describe.skip(`${title} (${lacks[title]})`, body) : describe(title, body);

  async function* failingAfter(size: number): AsyncGenerator<Uint8Array> {
    yield* inChunks(noise(size));
    throw new PermanentError("source-broke", "The source broke", { fix: "None." });
  }

  describe(`the objects port on ${name}`, () => {
    beforeEach(async () => {
      ({ objects, root, otherRoot } = await open());
    });

    test("streams the same bytes through a reader's own buffer", async () => {
      const bytes = noise(2500);
      await objects.write(at("a"), bytes);
      const through = async (path: string, range?: ByteRange) => {
        const copies: Buffer[] = [];
        for await (const chunk of objects.stream(at(path), range, Buffer.alloc(1000))) copies.push(Buffer.from(chunk));
        return Buffer.concat(copies);
      };
      expect(await through("a")).toEqual(bytes);
      expect(await through("a", { start: 7, end: 2100 })).toEqual(bytes.subarray(7, 2100));
      expect(await through("a", { start: 2400, end: 9000 })).toEqual(bytes.subarray(2400));
      await expect(through("missing")).rejects.toMatchObject(NOT_FOUND);
    });

    describe("reading and writing", () => {
      test.each([
        ["text", "żółw\r\n", Buffer.from("żółw\r\n")],
        ["nothing", "", Buffer.alloc(0)],
        ["a view of a larger array", new Uint8Array([1, 2, 255, 0, 5]).subarray(1, 4), Buffer.from([2, 255, 0])],
        ["JSON that looks like an error", '{"error":{"code":404}}', Buffer.from('{"error":{"code":404}}')],
      ])("gives back %s", async (_, content, bytes) => {
        await objects.write(at("a/b.json"), content);
        expect(await objects.read(at("a/b.json"))).toEqual(bytes);
        expect(await buffer(objects.stream(at("a/b.json")))).toEqual(bytes);
        expect(await objects.stat(at("a/b.json"))).toMatchObject({ uri: at("a/b.json"), size: bytes.length });
      });

      test("joins a stream of text and bytes", async () => {
        async function* mixed() {
          yield* ["é", Buffer.from("b"), "", new Uint8Array([99])];
        }
        await objects.write(at("mixed"), mixed());
        await objects.write(at("empty"), inChunks(Buffer.alloc(0)));
        expect([await text("mixed"), await text("empty")]).toEqual(["ébc", ""]);
      });

      test("leaves a .gz file zipped", async () => {
        await objects.write(at("shard.tfrecord.gz"), gzipSync("records"));
        expect(await objects.read(at("shard.tfrecord.gz"))).toEqual(gzipSync("records"));
      });

      test.each(["a b+c.jpg", "50%25 #1?.jpg", "猫/🐈.png", "a&b=c;[d]"])(
        "takes the name %s as it is",
        async (path) => {
          await fill(path);
          expect([await text(path), await listed()]).toEqual([path, [path]]);
          await objects.delete(at(path));
          expect(await listed()).toEqual([]);
        },
      );

      test.each([
        [0, 1, "0"],
        [2, 5, "234"],
        [7, 99, "789"],
        [4, 4, ""],
        [10, 12, ""],
        [50, 60, ""],
      ])("reads from byte %i up to %i", async (start, end, expected) => {
        await objects.write(at("digits"), "0123456789");
        expect(String(await objects.read(at("digits"), { start, end }))).toBe(expected);
        expect(String(await buffer(objects.stream(at("digits"), { start, end })))).toBe(expected);
      });

      test("streams a few megabytes, whole or in part", async () => {
        const bytes = noise(3 * MIB);
        await objects.write(at("big"), inChunks(bytes));
        expect(bytes.equals(await buffer(objects.stream(at("big"))))).toBe(true);
        const part = await buffer(objects.stream(at("big"), { start: 5, end: 2 * MIB + 7 }));
        expect(part.equals(bytes.subarray(5, 2 * MIB + 7))).toBe(true);
      });

      test.each(["missing", "folder", "folder/file/below"])("finds no object at %s", async (path) => {
        await fill("folder/file");
        expect(await objects.stat(at(path))).toBeUndefined();
        await expect(objects.read(at(path))).rejects.toMatchObject(NOT_FOUND);
        await expect(objects.read(at(path), { start: 0, end: 0 })).rejects.toMatchObject(NOT_FOUND);
        await expect(collect(objects.stream(at(path)))).rejects.toMatchObject(NOT_FOUND);
        await objects.delete(at(path));
        await objects.removeEmptyFolder(at(path));
        expect(await listed()).toEqual(["folder/file"]);
      });

      test("gives a rewritten object a new generation, and the time in milliseconds", async () => {
        await objects.write(at("a"), "one");
        const before = await generation("a");
        await objects.write(at("a"), "three");
        expect([ABSENT, before]).not.toContain(await generation("a"));
        expect(Math.abs(Number((await objects.stat(at("a")))?.updatedMs) - Date.now())).toBeLessThan(3_600_000);
      });

      test("keeps the old object when the new content fails", async () => {
        await fill("a");
        await expect(objects.write(at("a"), failingAfter(1000))).rejects.toMatchObject({ code: "source-broke" });
        expect([await text("a"), await listed()]).toEqual(["a", ["a"]]);
      });
    });

    feature("large writes", () => {
      test.each([16 * MIB, 9 * MIB + 1])("shows a stream of %i bytes only once it is whole", async (size) => {
        const bytes = noise(size);
        async function* watched() {
          yield* inChunks(bytes);
          expect([await objects.stat(at("big")), await listed()]).toEqual([undefined, []]);
        }
        await objects.write(at("big"), watched());
        expect(bytes.equals(await objects.read(at("big")))).toBe(true);
      });

      test("leaves nothing of a stream that fails late", async () => {
        await expect(objects.write(at("a"), failingAfter(18 * MIB))).rejects.toMatchObject({ code: "source-broke" });
        expect(await listed()).toEqual([]);
      });
    });

    feature("byte order", () => {
      test("lists by UTF-8 bytes, where UTF-16 would disagree", async () => {
        await fill("😀", "\uff5e");
        expect(await listed()).toEqual(["\uff5e", "😀"]);
        expect(await listed({ skipFolder: () => true })).toEqual(["\uff5e", "😀"]);
      });
    });

    describe("listing", () => {
      test("orders by the whole location, at any depth", async () => {
        const paths = ["B", "a-b", "a.txt", "a/b/c", "a/z", "a0", "é"];
        await fill(...paths.toReversed());
        expect(await listed()).toEqual(paths);
        expect(await listed({ skipFolder: () => false })).toEqual(paths);
      });

      test("keeps to the folder, and describes objects as stat does", async () => {
        await fill("cat/1", "cats/2", "cat.txt");
        expect(await collect(objects.list(at("cat")))).toEqual([await objects.stat(at("cat/1"))]);
        expect([await listed({}, at("dog")), await listed({}, at("cat.txt"))]).toEqual([[], []]);
      });

      test("gives a long listing in full", async () => {
        const paths = Array.from({ length: 60 }, (_, index) => `${Math.floor(index / 7)}/${100 + index}`);
        await fill(...paths);
        expect(await listed()).toEqual(paths);
      });

      test.each([
        { skip: [], asked: ["a", "a/x", "a/x/y", "b", "b/x", "c"], left: "0 a/1 a/x/y/2 a/z b.txt b/x/3 c/4 d" },
        { skip: ["a", "b", "c"], asked: ["a", "b", "c"], left: "0 b.txt d" },
        { skip: ["a", "b/x"], asked: ["a", "b", "b/x", "c"], left: "0 b.txt c/4 d" },
        { skip: ["a/x", "c"], asked: ["a", "a/x", "b", "b/x", "c"], left: "0 a/1 a/z b.txt b/x/3 d" },
      ])("asks once about each folder that it reaches, skipping $skip", async ({ skip, asked, left }) => {
        await fill("0", "a/1", "a/x/y/2", "a/z", "b.txt", "b/x/3", "c/4", "d");
        const questions: string[] = [];
        const skipFolder = (uri: string) => questions.push(uri) > 0 && skip.map(at).includes(uri);
        expect((await listed({ skipFolder })).join(" ")).toBe(left);
        expect(questions).toEqual(asked.map(at));
      });
    });

    feature("preconditions", () => {
      test("lets one of several rivals create an object, even with the same content", async () => {
        const rivals = Array.from({ length: 6 }, () => objects.write(at("claim"), "mine", { ifGeneration: ABSENT }));
        const outcomes = await Promise.all(rivals.map((write) => write.then(() => "won").catch(({ code }) => code)));
        expect(outcomes.sort()).toEqual([...Array(5).fill(OVERTAKEN.code), "won"]);
      });

      test("replaces only the generation that was seen", async () => {
        await objects.write(at("a"), "1");
        const seen = { ifGeneration: await generation("a") };
        await objects.write(at("a"), "2", seen);
        await expect(objects.write(at("a"), "3", seen)).rejects.toMatchObject(OVERTAKEN);
        await expect(objects.write(at("b"), "3", seen)).rejects.toMatchObject(OVERTAKEN);
        await expect(objects.write(at("a"), inChunks(noise(9 * MIB)), seen)).rejects.toMatchObject(OVERTAKEN);
        expect([await text("a"), await listed()]).toEqual(["2", ["a"]]);
      });

      test("deletes only the generation that was seen, or nothing", async () => {
        await objects.write(at("a"), "1");
        const stale = { ifGeneration: await generation("a") };
        await objects.write(at("a"), "22");
        await expect(objects.delete(at("a"), stale)).rejects.toMatchObject(OVERTAKEN);
        await expect(objects.delete(at("a"), { ifGeneration: ABSENT })).rejects.toMatchObject(OVERTAKEN);
        await objects.delete(at("a"), { ifGeneration: await generation("a") });
        await objects.delete(at("a"), stale);
        expect(await listed()).toEqual([]);
      });
    });

    feature("copy", () => {
      test("copies over what is there, and keeps the source", async () => {
        const bytes = noise(2.5 * MIB);
        await objects.write(`${otherRoot}/big`, bytes);
        await fill("copy");
        await objects.copy(`${otherRoot}/big`, at("copy"));
        expect(bytes.equals(await objects.read(at("copy")))).toBe(true);
        expect((await objects.stat(`${otherRoot}/big`))?.size).toBe(bytes.length);
      });

      test("moves an object, even onto itself", async () => {
        await fill("a");
        await objects.move(at("a"), at("new/b"));
        await objects.move(at("new/b"), at("new/b"));
        expect([await text("new/b"), await listed()]).toEqual(["a", ["new/b"]]);
      });

      test("moves only the generation that it is given", async () => {
        await fill("a");
        const first = await objects.stat(at("a"));
        await objects.write(at("a"), "again");
        await expect(objects.move(at("a"), at("b"), first?.generation)).rejects.toMatchObject(NOT_FOUND);
        expect(await listed()).toEqual(["a"]);
        await objects.move(at("a"), at("b"), (await objects.stat(at("a")))?.generation);
        expect([await text("b"), await listed()]).toEqual(["again", ["b"]]);
      });

      test.each(["copy", "move"] as const)("names the source that %s cannot find", async (method) => {
        const failure = { ...NOT_FOUND, message: `${at("a")} does not exist` };
        await expect(objects[method](at("a"), at("b"))).rejects.toMatchObject(failure);
      });
    });

    feature("compose", () => {
      test.each([0, 1, 32, 33, 1030])("joins %i sources in order, and leaves nothing else", async (count) => {
        await fill("a", "b", "c");
        const sources = [...noise(count)].map((byte) => "abc".charAt(byte % 3));
        await objects.compose(sources.map(at), at("joined"));
        expect([await text("joined"), await listed()]).toEqual([sources.join(""), ["a", "b", "c", "joined"]]);
      });

      test("takes sources from afar, empty ones, and the target itself", async () => {
        await Promise.all([fill("a"), objects.write(at("empty"), ""), objects.write(`${otherRoot}/far`, "far")]);
        await objects.compose([at("a"), `${otherRoot}/far`, at("empty"), at("a")], at("a"));
        expect(await text("a")).toBe("afara");
      });

      test("names a missing source, and writes nothing", async () => {
        await fill("a");
        const failure = { ...NOT_FOUND, message: `${at("gone")} does not exist` };
        const sources = [...Array(40).fill(at("a")), at("gone")];
        await expect(objects.compose(sources, at("joined"))).rejects.toMatchObject(failure);
        expect(await listed()).toEqual(["a"]);
      });
    });
  });
}
