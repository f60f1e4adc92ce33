import { chmodSync, mkdirSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { buildContextOf } from "../../../functions/component/builders/index.js";
import { collect } from "../../../shared/collections/index.js";
import { type BuildContext, copyContext, digestContext, packContext } from "../../../shared/containers/context.js";
import { CONTEXT_LIMITS } from "../../../shared/containers/limits.js";
import { untar } from "../../stand-ins/registry/store.js";
import { tempFolder, writeFiles } from "../../support/folders.js";
import { failureOf } from "./support.js";

const packed = async (context: BuildContext) => untar(Buffer.concat(await collect(packContext(context))));

const PATHS = [
  "a.log",
  "A.LOG",
  "c++/x (1).h",
  "constructor",
  "data/big.bin",
  "data/keep/me.txt",
  "src/b.log",
  "src/main.py",
];

function contextWith(files: Record<string, string | Uint8Array>, dockerfile = "Dockerfile"): BuildContext {
  return {
    folder: tempFolder({
      [dockerfile]: "FROM scratch",
      ...Object.fromEntries(PATHS.map((path) => [path, path])),
      ...files,
    }),
    dockerfile,
  };
}

test.each([
  ["# a.log\n\n", []],
  ["*.log", ["a.log"]],
  ["**/*.log", ["a.log", "src/b.log"]],
  ["\uFEFF/data/\r\n  ./a.log  \r\n", ["a.log", "data/big.bin", "data/keep/me.txt"]],
  ["data\n!data/keep/me.txt", ["data/big.bin"]],
  ["data\n!**/*.txt", ["data/big.bin"]],
  ["!data/keep\ndata", ["data/big.bin", "data/keep/me.txt"]],
  ["c++/x (1).h", ["c++/x (1).h"]],
  ["data\\keep\r\n", ["data/keep/me.txt"]],
  ["c[+]+", ["c++/x (1).h"]],
  ["*\n!src", PATHS.slice(0, 6)],
])("a .dockerignore of %j leaves out %j", async (rules, gone) => {
  const files = await packed(contextWith({ ".dockerignore": rules }));
  expect(PATHS.filter((path) => !Object.hasOwn(files, path))).toEqual(gone);
  expect(Object.keys(files)).toEqual(expect.arrayContaining(["Dockerfile", ".dockerignore"]));
});

test("a Dockerfile's own ignore file outranks the folder's, and cannot hide the Dockerfile", async () => {
  const files = await packed(
    contextWith(
      { ".dockerignore": "src", "ci/Dockerfile.dockerignore": "*\n!src/main.py", "ci/other": "" },
      "ci/Dockerfile",
    ),
  );
  expect(Object.keys(files)).toEqual(["ci/", "ci/Dockerfile", "ci/Dockerfile.dockerignore", "src/main.py"]);
});

test.each([
  ["Line 2 of .dockerignore is not a pattern", ".dockerignore", "a\n[a"],
  ["Line 1 of .dockerignore has more than 8 wildcards", ".dockerignore", "*a".repeat(9)],
  ["Line 2 of .dockerignore is not in UTF-8", ".dockerignore", Buffer.from("# é\ndonnées", "latin1")],
  [".dockerignore is not UTF-8", ".dockerignore", Buffer.from("\uFEFFdata", "utf16le")],
  ["Dockerfile is not UTF-8", "Dockerfile", Buffer.from("\uFEFFFROM scratch", "utf16le")],
  ["Dockerfile is over 1 MiB", "Dockerfile", "#".repeat(2 ** 20 + 1)],
])("nothing is built when %s", async (message, name, content) => {
  expect((await failureOf(digestContext(contextWith({ [name]: content })))).message).toContain(message);
});

test.skipIf(process.platform === "win32")(
  "a context past its limit is refused unread, unless the data is ignored",
  async () => {
    const context = contextWith({});
    truncateSync(`${context.folder}/data/big.bin`, CONTEXT_LIMITS.bytes);
    expect((await failureOf(digestContext(context))).message).toMatch(/With data\/big.bin, .* 50 GiB/);
    writeFiles(context.folder, { ".dockerignore": "data" });
    expect(await digestContext(context)).toHaveLength(64);
  },
);

test.skipIf(process.platform === "win32")(
  "modes, links, empty folders and long names survive packing and copying",
  async () => {
    const long = `${"ü".repeat(80)}/${"n".repeat(120)}.txt`;
    const context = contextWith({ "run.sh": "echo", [long]: "far" });
    const outside = tempFolder({ secret: "not to be sent" });
    chmodSync(`${context.folder}/run.sh`, 0o700);
    mkdirSync(`${context.folder}/empty`);
    symlinkSync(outside, `${context.folder}/link`);

    const files = await packed(context);
    expect(files).toMatchObject({
      "run.sh": { mode: 0o755 },
      "a.log": { mode: 0o644 },
      "empty/": { type: "Directory" },
      link: { type: "SymbolicLink", link: outside },
      [long]: { bytes: Buffer.from("far") },
    });
    expect(files["link/secret"]).toBeUndefined();

    const folder = tempFolder();
    await copyContext(context, folder);
    expect(await digestContext({ ...context, folder })).toBe(await digestContext(context));
  },
);

test("the digest follows content, and not times, ignored files or what a run writes", async () => {
  const { folder: root } = contextWith({ ".dockerignore": "data" });
  const settings = { state: `${root}/tmp/home`, scratch: "", workers: 1 };
  const digest = () => digestContext(buildContextOf({ root, entry: "Dockerfile" }, `${root}/build/out`, settings));
  const before = await digest();

  utimesSync(`${root}/a.log`, 1, 1);
  writeFiles(root, { "data/new": "", "tmp/home/runs/1": "", ".trainyard/runs/1": "", "build/out/image.txt": "" });
  expect(await digest()).toBe(before);

  writeFiles(root, { "a.log": "A.log" });
  expect(await digest()).not.toBe(before);
});
